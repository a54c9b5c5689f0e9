"""The helpers that plugins import beside ctx."""

import email
import logging
import os
import pickle
import sys
from unittest import mock

from support.operation import OperationTest

from cloudify import exceptions


class CommandRunnerTest(OperationTest):
    def setUp(self):
        super().setUp()
        utils = self.module("cloudify.utils")
        self.runner = utils.LocalCommandRunner(self.ctx.logger)

    def test_a_command_is_split_into_words_and_meets_no_shell(self):
        ended = self.runner.run("printf '%s|' 'a b' $HOME c\\d")
        self.assertEqual(ended.std_out, "a b|$HOME|c\\d|")
        self.assertEqual((ended.std_err, ended.return_code), ("", 0))

    def test_a_command_gets_its_folder_and_its_variables(self):
        ended = self.runner.run(
            ["sh", "-c", 'echo "$WORD $(pwd -P)"'],
            cwd=self.folder,
            execution_env={"WORD": "in"},
        )
        self.assertEqual(ended.std_out, f"in {self.folder.resolve()}")

    def test_a_failure_is_raised_or_else_returned(self):
        failing = ["sh", "-c", "echo out; echo err >&2; exit 3"]
        with self.assertRaises(exceptions.CommandExecutionException) as caught:
            self.runner.run(failing)
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual(
            (error.output, error.error, error.code), ("out", "err", 3)
        )
        ended = self.runner.run(failing, exit_on_failure=False)
        self.assertEqual(ended.return_code, 3)


class UserDataTest(OperationTest):
    def combine(self, *texts):
        compute = self.module("cloudify.compute")
        return compute.create_multi_mimetype_userdata(texts)

    def test_parts_keep_their_order_and_text_even_when_combined_again(self):
        texts = ["#!/bin/sh\necho café", "#cloud-config\na: 1", "#ps1\nls"]
        whole = self.combine(self.combine(*texts[:2]), texts[2])
        parts = email.message_from_string(whole).get_payload()
        self.assertEqual(
            [(each.get_filename(), each.get_content_type()) for each in parts],
            [
                ("000.sh", "text/x-shellscript"),
                ("001", "text/cloud-config"),
                ("002.ps1", "text/x-shellscript"),
            ],
        )
        self.assertEqual(
            [each.get_payload(decode=True).decode() for each in parts], texts
        )

    def test_text_of_no_known_kind_is_refused(self):
        with self.assertRaisesRegex(exceptions.NonRecoverableError, "#!, "):
            self.combine("echo hello")


class LogsTest(OperationTest):
    def test_a_librarys_line_reaches_the_log_once_with_its_level(self):
        logs = self.module("cloudify.logs")
        for _ in range(2):
            handler = logs.CloudifyCtxLoggingHandler(self.ctx)
            logger = logs.init_cloudify_logger(handler, "library")
        logger.warning("%d left", 2)
        self.assertEqual(
            self.engine.calls, [("logger.warning", {"message": "2 left"})]
        )

    def test_the_responses_that_botocore_traces_are_not_printed(self):
        self.module("cloudify.logs")
        logger = logging.getLogger("botocore.parsers")
        with self.assertLogs(logger, logging.DEBUG) as printed:
            logger.debug("Response body: a new key")
            logger.warning("odd")
        self.assertEqual(printed.output, ["WARNING:botocore.parsers:odd"])


class UtilsTest(OperationTest):
    def setUp(self):
        super().setUp()
        self.utils = self.module("cloudify.utils")

    def test_an_id_has_the_size_and_the_characters_asked_for(self):
        self.assertRegex(self.utils.id_generator(), "^[A-Z0-9]{6}$")
        self.assertRegex(self.utils.id_generator(40, "ab"), "^[ab]{40}$")

    def test_the_tenant_is_the_only_one(self):
        self.assertEqual(self.utils.get_tenant_name(), "default_tenant")

    def test_a_temporary_folder_is_where_programs_may_run(self):
        with mock.patch.dict(os.environ, CFY_EXEC_TEMP=str(self.folder)):
            made = self.utils.create_temp_folder()
        self.assertEqual(os.path.dirname(made), str(self.folder))
        self.assertEqual(os.listdir(made), [])

    def test_install_agent_counts_before_the_agents_settings(self):
        constants = self.module("cloudify.constants")
        method = self.utils.internal.get_install_method
        host = {"agent_config": {"install_method": "provided"}}
        self.assertIn(method(host), constants.AGENT_INSTALL_METHODS_SCRIPTS)
        self.assertEqual(
            method({**host, "install_agent": False}),
            constants.AGENT_INSTALL_METHOD_NONE,
        )
        self.assertEqual(method({**host, "install_agent": True}), "remote")


class ScriptRunnerTest(OperationTest):
    def setUp(self):
        super().setUp()
        self.tasks = self.module("script_runner.tasks")

    def test_a_plugin_and_its_program_see_each_others_properties(self):
        properties = self.ctx.instance.runtime_properties
        properties["before"] = 1
        proxy = self.tasks.start_ctx_proxy(self.ctx, {})
        self.assertEqual(self.engine.properties, {"before": 1})

        self.engine.properties["programs"] = 2
        properties["meanwhile"] = 3
        self.tasks.process_ctx_request(proxy)
        proxy.close()

        everything = {"before": 1, "programs": 2, "meanwhile": 3}
        self.assertEqual(properties, everything)
        self.assertEqual(self.engine.properties, everything)

    def test_a_program_finds_the_engine_and_the_plugins_programs(self):
        proxy = self.tasks.start_ctx_proxy(self.ctx, {})
        process = {"env": {"PATH": "/nowhere", "CTX_SOCKET_URL": "other"}}
        env = self.tasks._get_process_environment(process, proxy)
        self.assertEqual(env["CTX_SOCKET_URL"], self.channel.url)
        self.assertIn(os.path.dirname(sys.executable), env["PATH"].split(":"))
        self.assertIn("/nowhere", env["PATH"].split(":"))

    def test_errors_say_what_failed(self):
        failed = self.tasks.ProcessException("make", 2, "", "no rule")
        self.assertEqual(str(failed), "make ended with exit_code: 2\nno rule")
        absent = exceptions.CommandExecutionError("make", "not found")
        self.assertEqual(str(absent), "cannot run make: not found")
        client = self.module("cloudify.proxy.client")
        wish = client.ScriptException("later", retry=True)
        self.assertEqual((str(wish), wish.retry), ("later", True))


class ContextTest(OperationTest):
    def test_properties_are_dirty_from_a_change_until_the_update(self):
        self.engine.store({"ports": [80]})
        properties = self.ctx.instance.runtime_properties
        self.assertFalse(properties.dirty)
        properties["ports"].append(443)
        properties.dirty = True
        self.assertTrue(properties.dirty)
        self.ctx.instance.update()
        self.assertFalse(properties.dirty)
        self.assertEqual(self.engine.committed, {"ports": [80, 443]})

    def test_a_capability_is_a_property_of_one_related_instance(self):
        self.engine.ctx["operation"]["relationship"] = None
        target = self.engine.instance["relationships"][0]["target"]
        target["instance"]["runtime_properties"]["url"] = "db:5432"
        self.assertEqual(self.ctx.capabilities["url"], "db:5432")
        with self.assertRaisesRegex(exceptions.NonRecoverableError, "'port'"):
            self.ctx.capabilities["port"]

    def test_what_the_blueprint_lacks_has_the_code_404(self):
        self.engine.ctx.update(
            blueprint={"id": "b"}, tenant_name="t", workflow_id="install"
        )
        self.engine.ctx.update(task_id="k", task_name="tasks.go")
        self.engine.on_list_resources = lambda folder: {}
        for fetch in (self.ctx.get_resource, self.ctx.download_directory):
            with self.assertRaises(exceptions.HttpException) as caught:
                fetch("absent")
            self.assertEqual(caught.exception.code, 404)
