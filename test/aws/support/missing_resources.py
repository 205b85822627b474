"""What CloudFormation does for Slipway's stack and moto does not."""

import logging
import warnings

from moto.cloudformation.parsing import ResourceMap
from moto.core.common_models import CloudFormationModel
from moto.s3.models import s3_backends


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


def completing_buckets(create):
    """A bucket gets its versioning, and the tag that names its stack."""

    def completed(resources, template):
        result = create(resources, template)
        s3 = s3_backends[resources._account_id]["aws"]
        for logical_id, resource in template["Resources"].items():
            if resource["Type"] == "AWS::S3::Bucket":
                name = resources[logical_id].name
                s3.put_bucket_tagging(name, {"aws:cloudformation:stack-id": resources.stack_id})
                if versioning := resource.get("Properties", {}).get("VersioningConfiguration"):
                    s3.put_bucket_versioning(name, versioning["Status"])
        return result

    return completed


def retaining(delete):
    """moto knows only the policy Retain."""

    def guarded(resources):
        for resource in resources._resource_json_map.values():
            if resource.get("DeletionPolicy") == "RetainExceptOnCreate":
                resource["DeletionPolicy"] = "Retain"
        return delete(resources)

    return guarded


def install():
    ResourceMap.create = completing_buckets(ResourceMap.create)
    ResourceMap.delete = retaining(ResourceMap.delete)
    # moto skips the other types that it lacks, such as routes and alarms. cfn-lint checks those.
    warnings.filterwarnings("ignore", "Tried to parse .* not supported")
    logging.getLogger("moto").addFilter(lambda record: not record.getMessage().startswith("No Moto CloudFormation"))
