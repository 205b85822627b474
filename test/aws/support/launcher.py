"""Runs moto on a free loopback port, which it prints, until its standard input closes.

Usage: launcher.py [RUNTIME_URL]. With the URL of lambda-runtime.ts, state machines run, and hand it their function
calls and their waits. Without, an execution only exists.
"""

import base64
import functools
import json
import logging
import os
import sys
import urllib.request

from moto import backends
from moto.awslambda.models import LambdaFunction
from moto.core.config import default_user_config
from moto.iam.models import iam_backends
from moto.moto_server.threaded_moto_server import ThreadedMotoServer

import missing_resources
import missing_rules


def run_state_machines(runtime_url):
    from moto.stepfunctions import models
    from moto.stepfunctions.parser.asl.component.state.exec.state_task import lambda_eval_utils
    from moto.stepfunctions.parser.asl.component.state.wait.wait_function.wait_function import WaitFunction
    from moto.stepfunctions.parser.models import stepfunctions_parser_backends

    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(path, body):
        with direct.open(runtime_url + path, json.dumps(body).encode()) as reply:
            return json.load(reply)

    def invoke(function, event=None):
        reply = ask("/invoke", {"arn": function.function_arn, "event": event})
        if reply.get("isUnknown"):
            ask("/functions", describe(function))
            return invoke(function, event)
        return json.dumps(reply.get("payload")), reply["failed"], ""

    default_user_config["stepfunctions"]["execute_state_machine"] = True
    # CloudFormation would otherwise create its machines in the backend that runs nothing.
    models.stepfunctions_backends = stepfunctions_parser_backends
    # moto's own needs Docker.
    LambdaFunction._invoke_lambda = invoke
    # moto would make a client, and load the system's certificates, for each state.
    client_for = functools.cache(lambda_eval_utils.boto_client_for)
    lambda_eval_utils.boto_client_for = lambda region, service, **_credentials: client_for(region, service)
    WaitFunction._wait_interval = lambda _self, env, wait_seconds: ask("/wait", {"seconds": wait_seconds})


def describe(function):
    role = iam_backends[function.account_id]["aws"].get_role_by_arn(function.role)
    policies = [json.loads(each) if isinstance(each, str) else each for each in role.policies.values()]
    return {
        "arn": function.function_arn,
        "region": function.region,
        "handler": function.handler,
        "environment": function.environment_vars,
        "zip": base64.b64encode(function.code_bytes).decode(),
        "statements": [statement for policy in policies for statement in policy["Statement"]],
        "managedPolicies": list(role.managed_policies),
    }


logging.getLogger("werkzeug").setLevel(logging.ERROR)
# moto would list its own folder for each request, which takes longer than to answer it.
modules = set(backends.list_of_moto_modules())
backends.list_of_moto_modules = lambda: modules
missing_resources.install()
missing_rules.install()
if len(sys.argv) > 1:
    run_state_machines(sys.argv[1])

server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
server.start()
port = server.get_host_and_port()[1]
# Where state machines call Lambda.
os.environ["MOTO_PORT"] = str(port)
print(port, flush=True)
sys.stdin.read()
# Executions are threads, which would keep the process alive.
os._exit(0)
