import unittest

import weir

FLAGS = "--iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx"


class Check(unittest.TestCase):
    def test_a_right_compile_is_true(self):
        result = weir.check("source/mlp.mlir", FLAGS.split())
        self.assertTrue(result, result)
        self.assertIsNone(result.guilty_pass)
        self.assertIn("iree-stream-schedule-execution", [step.pass_name for step in result.steps])

    def test_a_miscompile_names_the_pass_and_the_line(self):
        result = weir.check("miscompiles/update-through-barrier.mlir", FLAGS)
        self.assertFalse(result)
        self.assertEqual(result.guilty_pass, "iree-stream-materialize-copy-on-write")
        self.assertEqual(result.first_fault.ops[0].location, "miscompiles/update-through-barrier.mlir:10:10")
        (step,) = (step for step in result.steps if step.verdict == "refuted")
        self.assertEqual(step.faults[0], result.first_fault)

    def test_a_compile_that_fails_is_an_error(self):
        with self.assertRaisesRegex(weir.WeirError, "no-such-flag"):
            weir.check("source/mlp.mlir", FLAGS + " --no-such-flag")
        with self.assertRaisesRegex(weir.WeirError, "missing.mlir"):
            weir.check("missing.mlir", FLAGS)


if __name__ == "__main__":
    unittest.main()
