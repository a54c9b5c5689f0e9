"""Cloudify's packages can be imported as nativeedge."""

from support.operation import OperationTest


class RenamedTest(OperationTest):
    def test_both_names_give_one_module_unless_both_are_installed(self):
        for name in ("cloudify_sdk", "cloudify_own", "nativeedge_own"):
            self.write(f"{name}/__init__.py")
            self.write(f"{name}/part.py", f"NAME = {name!r}")
        done = self.run_script(
            """
            import cloudify.exceptions
            from nativeedge import ctx
            from nativeedge.exceptions import OperationRetry
            from nativeedge_own.part import NAME
            import nativeedge_sdk.part, cloudify_sdk.part
            print(ctx.node.id, NAME)
            print(OperationRetry is cloudify.exceptions.OperationRetry)
            print(nativeedge_sdk.part is cloudify_sdk.part)
            try:
                import nativeedge_absent
            except ImportError as error:
                print(error.name)
            """
        )
        self.assertEqual(
            done.stdout.split(),
            ["web", "nativeedge_own", "True", "True", "nativeedge_absent"],
            done.stderr,
        )
