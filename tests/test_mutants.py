import pytest

from scripts.mutants import BUGS, ROOT, home_of


@pytest.mark.parametrize("bug", BUGS, ids=lambda bug: bug.name)
def test_a_planted_bug_has_its_place_and_is_valid_code(bug):
    source = home_of(bug, ROOT).read_text("utf-8")
    assert bug.wrong != bug.right
    assert compile(source.replace(bug.right, bug.wrong), bug.name, "exec")
