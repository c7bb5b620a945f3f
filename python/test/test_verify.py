import tempfile
import unittest
from pathlib import Path

import weir


class Verify(unittest.TestCase):
    def test_our_schedule_is_proved(self):
        result = weir.verify(Path("before.mlir"))
        self.assertTrue(result)
        self.assertEqual([(each.name, each.verdict) for each in result.functions], [("main", "proved")])

    def test_a_race_is_false_and_names_its_ops(self):
        result = weir.verify("before.mlir", "racy.mlir")
        self.assertFalse(result)
        (fault,) = result.functions[0].faults
        self.assertEqual((result.verdict, fault.kind), ("refuted", "race"))
        self.assertIn(weir.Op("stream.async.fill", "racy.mlir:9:12"), fault.ops)
        self.assertIn("racy.mlir:9:12", str(result))

    def test_unknown_is_false(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "-a modèl.mlir")
            path.write_text('util.func @f() {\n "a.b"() ({ "a.c"() : () -> () }) : () -> ()\n util.return\n}')
            other = Path(folder, "other.mlir")
            other.write_text(path.read_text().replace("a.c", "a.d"))
            result = weir.verify(path, other)
        self.assertEqual(result.verdict, "unknown")
        self.assertFalse(result)
        self.assertIn("a.b", str(result))

    def test_no_verdict_is_an_error(self):
        with self.assertRaisesRegex(weir.WeirError, "missing.mlir"):
            weir.verify("missing.mlir")
        with self.assertRaisesRegex(weir.WeirError, "no-such-flag"):
            weir.verify("before.mlir", flags="--timeout 5 --no-such-flag")
        with self.assertRaisesRegex(weir.WeirError, "no report"):
            weir.verify("before.mlir", flags=["--help"])


if __name__ == "__main__":
    unittest.main()
