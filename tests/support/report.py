"""Prints a JUnit report's cases for report.h."""
import sys
from xml.etree import ElementTree

root = ElementTree.parse(sys.argv[1]).getroot()
for totals in (root, root.find("testsuite")):
    for key, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        assert int(totals.get(key)) == len(list(root.iter(tag))), key

for case in root.iter("testcase"):
    inner = case[0] if len(case) else ElementTree.Element("system-out")
    outcome = "passed" if inner.tag == "system-out" else inner.tag
    place = [case.get(key, "") for key in ("classname", "name", "file", "line")]
    print(outcome, *place, inner.get("message", ""), sep="|")
    if inner.text != inner.get("message"):
        for line in (inner.text or "").splitlines():
            print("  " + line)
