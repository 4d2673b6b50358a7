import re
from pathlib import Path

from battlelog_schemas.tables import TABLES, about

PAGE = Path(__file__).parents[3] / "docs" / "reference" / "warehouse.md"
TYPES = {
    "string": "text",
    "int32": "integer",
    "double": "number",
    "bool": "boolean",
    "date32[day]": "date",
    "list<item: string>": "list of text",
}


def columns(text):
    return re.findall(r"^\| `(\w+)` \| (.+?) \| (.+) \|$", text, re.MULTILINE)


def test_the_page_gives_every_table_and_column_as_the_schemas_do():
    common, *sections = PAGE.read_text(encoding="utf-8").partition("\n## Tables\n")[2].split("\n### ")
    assert [section.split()[0] for section in sections] == list(TABLES)
    for section, (name, schema) in zip(sections, TABLES.items(), strict=True):
        assert about(schema) in section
        documented = columns(section) if name == "set_aside" else columns(common) + columns(section)
        assert documented == [(field.name, TYPES[str(field.type)], about(field)) for field in schema]
