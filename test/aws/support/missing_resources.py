"""What CloudFormation does for Slipway's stack and moto does not."""

import logging
import warnings

from moto.core.common_models import CloudFormationModel


class HttpApi(CloudFormationModel):
    """Only a name for the policies and the outputs to refer to. It serves nothing. moto finds it as a subclass."""

    # moto files each model under the service in its module's name.
    __module__ = "moto.apigatewayv2.models"

    def __init__(self, name):
        self.physical_resource_id = name.rsplit("-", 1)[-1].lower()

    @staticmethod
    def cloudformation_type():
        return "AWS::ApiGatewayV2::Api"

    @staticmethod
    def cloudformation_name_type():
        return ""

    @classmethod
    def create_from_cloudformation_json(cls, resource_name, *_args, **_kwargs):
        return cls(resource_name)

    @classmethod
    def has_cfn_attr(cls, attr):
        return attr == "ApiEndpoint"

    def get_cfn_attribute(self, _attribute_name):
        return f"https://{self.physical_resource_id}.execute-api.us-east-1.invalid"


def install():
    # moto skips the other types that it lacks, such as routes and alarms. cfn-lint checks those.
    warnings.filterwarnings("ignore", "Tried to parse .* not supported")
    logging.getLogger("moto").addFilter(lambda record: not record.getMessage().startswith("No Moto CloudFormation"))
