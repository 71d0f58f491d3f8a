"""Reading pages without a browser."""

import html
import re


def words(answer):
    """What a person would read in the page's content."""
    content = answer.text.partition("<main")[2].partition(">")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", content)).split())


def values(answer, name):
    """Of the form fields with this name."""
    return [html.unescape(v) for v in re.findall(rf'name="{name}" value="([^"]*)"', answer.text)]


def picks(answer):
    """What each entry of the review queue sends when it is selected."""
    return list(dict.fromkeys(values(answer, "pick")))
