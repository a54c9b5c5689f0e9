"""Decorators, exceptions, helpers, and the names that Orrery lacks."""

import contextlib
import io
import pickle

from support.operation import OperationTest

from cloudify import exceptions
from cloudify_rest_client.exceptions import CloudifyClientError


class PackageTest(OperationTest):
    def test_decorators_return_the_function_with_or_without_options(self):
        decorators = self.module("cloudify.decorators")
        for decorator in (decorators.operation, decorators.workflow):
            self.assertIs(decorator(print), print)
            self.assertIs(decorator(resumable=True)(print), print)

    def test_an_unknown_name_is_refused_with_its_module(self):
        for module in (
            "cloudify",
            "cloudify.constants",
            "cloudify.manager",
            "cloudify.plugins.lifecycle",
            "cloudify.state",
            "cloudify.utils",
            "cloudify_rest_client",
            "cloudify_rest_client.client",
            "cloudify_rest_client.constants",
            "cloudify_rest_client.exceptions",
        ):
            with self.assertRaisesRegex(
                exceptions.NonRecoverableError,
                f"^Orrery's {module} lacks 'nothing'$",
            ):
                self.module(module).nothing

    def test_errors_can_come_back_from_a_worker_process(self):
        with self.assertRaises(AttributeError) as unknown_name:
            self.ctx.nothing
        for error in (
            exceptions.NonRecoverableError("no", causes=[{"type": "E"}]),
            exceptions.OperationRetry("soon", retry_after=3),
            CloudifyClientError("gone", 404),
            unknown_name.exception,
        ):
            copy = pickle.loads(pickle.dumps(error))
            self.assertIs(type(copy), type(error))
            self.assertEqual(
                (str(copy), vars(copy)), (str(error), vars(error))
            )

    def test_an_exception_becomes_a_cause(self):
        utils = self.module("cloudify.utils")
        try:
            raise ValueError("bad port")
        except ValueError as error:
            cause = utils.exception_to_error_cause(error, error.__traceback__)
        self.assertIn('raise ValueError("bad port")', cause.pop("traceback"))
        self.assertEqual(cause, {"message": "bad port", "type": "ValueError"})

    def test_a_logger_that_is_set_up_twice_prints_each_line_once(self):
        utils = self.module("cloudify.utils")
        with contextlib.redirect_stdout(io.StringIO()) as out:
            utils.setup_logger("plugin")
            logger = utils.setup_logger("plugin")
        logger.debug("hidden")
        logger.info("shown")
        self.assertEqual(out.getvalue(), "shown\n")
