from pathlib import Path

from battlelog_dashboard import navigation


def test_every_script_has_one_address():
    scripts = {path.stem for path in Path(navigation.__file__).with_name("views").glob("[a-z]*.py")}
    assert sorted(view.name for section in navigation.SECTIONS for view in section.views) == sorted(scripts)
