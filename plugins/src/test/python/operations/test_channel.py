"""What crosses the FIFOs, and what happens when the engine is not there."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

from support.channel import Ended
from support.operation import OperationTest

from cloudify.exceptions import NonRecoverableError


class ChannelTest(OperationTest):
    def test_every_byte_of_a_short_answer_arrives(self):
        content = bytes(range(256)) + rb"\0134 \n 123"
        self.engine.resources["blob"] = content
        self.assertEqual(self.ctx.get_resource("blob"), content)

    def test_a_long_answer_arrives_and_its_file_is_removed(self):
        self.engine.resources["blob"] = bytes(range(256)) * 1000
        self.assertEqual(
            self.ctx.get_resource("blob"), self.engine.resources["blob"]
        )
        self.assertEqual(list(self.channel.attempt.glob("*.reply")), [])

    def test_any_text_reaches_the_engine(self):
        text = 'naïve 雪 🙂 \0 \\ "\n'
        self.ctx.send_event(text)
        self.assertEqual(self.engine.calls[0][1], {"message": text})

    def test_each_thread_gets_its_own_answer(self):
        names = [f"file{number}" for number in range(24)]
        self.engine.resources = {name: name.encode() for name in names}
        with ThreadPoolExecutor(6) as threads:
            answers = list(threads.map(self.ctx.get_resource, names))
        self.assertEqual([each.decode() for each in answers], names)

    def test_a_script_may_clear_its_environment(self):
        ctx = self.ctx
        os.environ.clear()
        self.assertEqual(ctx.execution_id, "e1")

    def test_a_call_that_the_end_of_the_attempt_interrupts_fails(self):
        self.engine.on_get = mock.Mock(side_effect=Ended)
        with self.assertRaisesRegex(NonRecoverableError, "has ended"):
            self.ctx.execution_id

    def test_a_call_after_the_end_of_the_attempt_fails(self):
        ctx = self.ctx
        shutil.rmtree(self.channel.attempt)
        with self.assertRaisesRegex(NonRecoverableError, "has ended"):
            ctx.execution_id

    def test_outside_an_operation_the_import_works_and_a_call_fails(self):
        del os.environ["CTX_SOCKET_URL"]
        self.assertEqual(self.module("cloudify.state").ctx_parameters, {})
        with self.assertRaisesRegex(NonRecoverableError, "CTX_SOCKET_URL"):
            self.ctx.execution_id
