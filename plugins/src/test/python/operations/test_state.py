"""cloudify.state: the inputs, and which object `ctx` stands for."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from support.operation import OperationTest


class StateTest(OperationTest):
    def setUp(self):
        super().setUp()
        self.engine.inputs = {"port": 80}
        self.state = self.module("cloudify.state")
        self.current = self.state.current_ctx
        self.other = SimpleNamespace(execution_id="other")

    def test_inputs_are_keys_and_attributes(self):
        inputs = self.state.ctx_parameters
        self.assertEqual((inputs["port"], inputs.port), (80, 80))
        self.assertIs(self.current.get_parameters(), inputs)

    def test_a_missing_input_is_named(self):
        with self.assertRaisesRegex(AttributeError, "no input 'host'"):
            self.state.ctx_parameters.host

    def test_set_and_clear_change_what_ctx_stands_for(self):
        self.current.set(self.other)
        self.assertEqual(self.ctx.execution_id, "other")
        self.assertIs(self.ctx._get_current_object(), self.other)
        self.current.clear()
        self.assertEqual(self.ctx.execution_id, "e1")

    def test_push_restores_the_context_after_an_error(self):
        self.current.set(self.other)
        with self.assertRaises(ZeroDivisionError):
            with self.current.push(SimpleNamespace(execution_id="inner")):
                self.assertEqual(self.ctx.execution_id, "inner")
                1 / 0
        self.assertIs(self.current.get_ctx(), self.other)

    def test_the_proxy_never_stands_for_itself(self):
        self.current.set(self.ctx)
        self.assertEqual(self.ctx.execution_id, "e1")

    def test_an_attribute_is_set_on_the_current_context(self):
        with self.current.push(self.other):
            self.ctx.note = "mine"
        self.assertEqual(self.other.note, "mine")
        self.assertFalse(hasattr(self.ctx, "note"))

    def test_threads_share_the_context(self):
        self.current.set(self.other)
        with ThreadPoolExecutor(1) as thread:
            seen = thread.submit(self.current.get_ctx).result()
        self.assertIs(seen, self.other)

    def test_workflow_ctx_is_that_of_the_workflows_package(self):
        self.assertIs(
            self.state.workflow_ctx, self.module("cloudify.workflows").ctx
        )
