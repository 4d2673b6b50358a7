"""Reads and uses a page that `open_view` has run with no browser."""


def unescaped(markdown):
    return markdown.replace("\\", "").replace("\u2060", "")


def text(elements):
    return unescaped(" ".join(each.value for each in elements))


def answer(app):
    """The sentence in large type."""
    assert not app.exception
    return unescaped(next(each.value for each in app.markdown if each.value.startswith("####")))


def shown(app):
    """The page's own HTML, such as a replayed step."""
    return " ".join(element.proto.body for element in app.get("html") if "<style>" not in element.proto.body)


def links(app):
    """The links to other pages, by their text."""
    found = [link.proto for link in app.get("page_link")]
    return {unescaped(link.label).removeprefix(":primary[**").removesuffix("**]"): link for link in found}


def labelled(widgets, label):
    """The widget with this label, or else the first whose label begins so, or else None."""
    beginning = [widget for widget in widgets if unescaped(widget.label).startswith(label)]
    return min(beginning, key=lambda widget: unescaped(widget.label) != label, default=None)


def press(app, *labels):
    for label in labels:
        button = labelled(app.button, label)
        assert button, f"no {label} among {[each.label for each in app.button]}"
        button.click().run()
        assert not app.exception
    return app
