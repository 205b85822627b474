"""Rules that AWS documents and moto lacks."""

import base64
import hashlib
import threading

from moto.events.models import Rule
from moto.iam.access_control import PermissionResult
from moto.moto_server.werkzeug_app import DomainDispatcherApplication
from moto.s3.exceptions import S3ClientError
from moto.s3.models import FakeBucket
from moto.s3.responses import S3Response
from moto.secretsmanager.exceptions import InvalidRequestException
from moto.secretsmanager.models import SecretsManagerBackend


def refusing_deleted_names(method, parameter):
    """A secret that is scheduled for deletion takes no value, and its name cannot be used again."""

    def guarded(backend, *args, **kwargs):
        secret = backend.secrets.get(args[0] if args else kwargs[parameter])
        if secret and secret.is_deleted():
            raise InvalidRequestException("The secret is scheduled for deletion.")
        return method(backend, *args, **kwargs)

    return guarded


class AccessDenied(S3ClientError):
    code = "AccessDenied"


class BadDigest(S3ClientError):
    code = "BadDigest"


def checking_uploads(put_object):
    """A presigned request must carry every header that was signed, and a body must match its checksum."""

    def guarded(response):
        signed = response.querystring.get("X-Amz-SignedHeaders", ["host"])[0].split(";")
        if any(name not in response.headers for name in signed):
            raise AccessDenied("A signed header is missing.")
        checksum = response.headers.get("x-amz-checksum-sha256")
        if checksum and base64.b64decode(checksum) != hashlib.sha256(response.body or b"").digest():
            raise BadDigest("The SHA256 you specified did not match the calculated checksum.")
        return put_object(response)

    return guarded


def skipping_schedules(send_to_targets):
    """A rule with a schedule and no pattern matches no event. moto has it match them all."""

    def guarded(rule, *args, **kwargs):
        if rule.event_pattern.dump():
            send_to_targets(rule, *args, **kwargs)

    return guarded


def as_a_new_account(serve):
    """Lambda's GetAccountSettings, with the quota that an account starts with."""

    def guarded(app, environ, start_response):
        if not environ["PATH_INFO"].rstrip("/").endswith("/account-settings"):
            return serve(app, environ, start_response)
        start_response("200 OK", [("Content-Type", "application/json")])
        return [b'{"AccountLimit": {"ConcurrentExecutions": 10, "UnreservedConcurrentExecutions": 10}}']

    return guarded


def one_at_a_time(serve):
    """Each request is atomic. moto's threads can interleave inside a conditional write."""
    lock = threading.Lock()

    def guarded(app, environ, start_response):
        # A function makes requests of its own while its caller waits.
        if environ["PATH_INFO"].endswith("/invocations"):
            return serve(app, environ, start_response)
        with lock:
            return serve(app, environ, start_response)

    return guarded


def install():
    DomainDispatcherApplication.__call__ = as_a_new_account(one_at_a_time(DomainDispatcherApplication.__call__))
    Rule.send_to_targets = skipping_schedules(Rule.send_to_targets)
    secrets = SecretsManagerBackend
    secrets.create_secret = refusing_deleted_names(secrets.create_secret, "name")
    secrets.put_secret_value = refusing_deleted_names(secrets.put_secret_value, "secret_id")
    # moto takes every statement with a condition for a denial. test/cdk/permissions.slow.test.ts judges the bucket's policy.
    FakeBucket.get_permission = lambda *_args: PermissionResult.NEUTRAL
    S3Response.put_object = checking_uploads(S3Response.put_object)
