# SPDX-License-Identifier: GPL-2.0
"""Use the pages of data_type_views_html.sh as a colleague would."""
import json
import unittest
from pathlib import Path

from browser import Browser


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.tab = Browser(Path("browser").resolve())
        cls.addClassCleanup(cls.tab.close)
        cls.tab.open("page.html")
        cls.ids = cls.tab.ask("Object.fromEntries(profile.types.map(t => [t.short_name, t.id]))")

    def setUp(self):
        self.tab.resize(1280, 720)

    def open(self, name, rest=""):
        self.tab.open("page.html", f"#type={self.ids['struct ' + name]}{rest}")

    def focused(self):
        return self.tab.ask("document.activeElement.innerText").split("\n")[0]

    def code(self):
        return " | ".join(self.tab.texts("#code h2 code, #code p:not(.note), #code tbody tr"))

    def test_address_of_a_field(self):
        for size in (375, 667), (1280, 400), (1600, 900):
            self.tab.resize(*size)
            self.open("Table", "&field=lookups")
            self.assertTrue(self.tab.sees(".box.chosen", "lookups"), size)
            self.assertTrue(self.tab.sees("#code tbody th"), size)
            self.assertEqual(self.code(), "lookups | prog.cc:16 100 100.0% | lookups 100 100.0%")
        self.open("T60", "&field=value")
        self.assertTrue(self.tab.sees("#types [aria-current]", "struct T60"))

    def test_narrow_window(self):
        for width in 375, 768:
            self.tab.resize(width, 667)
            self.open("Table")
            self.assertLessEqual(self.tab.ask("document.documentElement.scrollWidth"), width)
            self.assertGreater(self.tab.ask("$('main').offsetWidth"), width - 20)
            self.assertGreater(self.tab.on(".box span", "", "return node.offsetHeight"), 12)
            self.assertFalse(self.tab.sees("#types a"))
            self.tab.click("#fold")
            self.tab.click("#types a", "struct T1")
            self.assertTrue(self.tab.sees("h1", "struct T1"))

    def test_keys(self):
        self.open("T1")
        self.tab.on("#types a", "struct Table", "node.focus()")
        stops = []
        for key in "Enter", "Tab", "Tab", "Tab", "Enter", "Tab":
            self.tab.press(key)
            stops.append(self.focused())
        self.assertEqual(stops, ["struct Table", "count", "count", "text", "text", "lookups"])
        self.assertRegex(self.code(), "^text .* middle 50 ")

    def test_dark(self):
        brightness = {}
        self.open("Table")
        for scheme in "dark", "light":
            self.tab.set_scheme(scheme)
            brightness[scheme] = self.tab.ask(
                "['backgroundColor', 'color'].map(key => "
                "getComputedStyle(document.body)[key].match(/\\d+/)[0] > 128)")
        self.assertEqual(brightness, {"dark": [False, True], "light": [True, False]})

    def test_each_line_with_samples(self):
        self.open("Table")
        self.assertEqual(self.tab.texts("#layout .line > :first-child, #layout .skipped"),
                         ["0x0 12.2%", "30 lines with no samples", "0x7c0 20.4%",
                          "32 lines with no samples", "0x1000 67.3%", "8 lines with no samples"])
        self.open("Straddle")
        self.assertEqual(self.tab.texts("#layout .line > :first-child"), ["0x0 100.0%", "0x40"])

    def test_what_is_not_there(self):
        self.open("Table", "&field=far_and_cold")
        self.assertEqual(self.code(), "far_and_cold | It has no samples of cycles.")
        self.assertTrue(self.tab.sees(".box.chosen"))
        self.assertEqual(self.tab.texts("#code .note"), ["long int, 8 bytes at 0x1230"])
        self.open("Table", "&field=nothing")
        self.assertEqual(self.tab.texts(".notice"), ["This type has no field nothing."])
        self.tab.open("page.html", "#type=123&field=count")
        self.assertRegex(self.tab.texts(".notice")[0], "no type with the id 123")
        self.assertEqual(self.code(), "")

    def test_row_for_the_rest(self):
        self.open("Table", "&field=popular")
        self.assertEqual(self.tab.texts("#code tbody tr:last-child"), ["the rest 40 66.7%"] * 2)

    def test_search(self):
        self.open("Table")
        for words, hits in (("packets_IN", ["long int", "packets_in"]),
                            ("Table::lookups", ["struct Table", "lookups"]),
                            ("lookups ", ["struct Table", "lookups"]),
                            ("t60.value", ["struct T60", "value"]), ("T60::lookups", [])):
            self.tab.type("#search", words)
            self.assertEqual(self.tab.texts("#types a > :first-child"), hits)

    def test_reload(self):
        self.open("Table")
        self.tab.click("#layout .box:nth-child(2)")
        self.tab.on("#event", "", "node.focus()")
        self.tab.call("Input.dispatchKeyEvent", type="keyDown", key="ArrowDown",
                      windowsVirtualKeyCode=40)
        self.tab.settle()
        for _ in range(2):
            self.assertEqual(self.code(), "count | prog.cc:13 7 100.0% | own 7 100.0%")
            self.assertEqual(self.tab.texts("#event :checked, #types a[data-id] > :last-child"),
                             ["cache-misses", "Summary", "70.0%", "30.0%"])
            self.tab.load("Page.reload")

    def test_scrolling(self):
        self.tab.resize(1280, 250)
        self.open("Table", "&field=lookups")
        self.tab.ask("scrollTo(0, 10000)")
        self.tab.click("#fields a", "lookups")
        self.assertTrue(self.tab.sees("#code h2") and self.tab.sees("#fields .chosen a"))
        self.tab.click("#types a", "struct T2")
        self.assertEqual(self.tab.ask("scrollY"), 0)

    def test_fields_by_cost(self):
        self.open("Table")
        self.assertEqual(self.tab.texts("#fields tbody th")[:3], ["lookups", "popular", "text"])
        self.assertEqual(self.tab.texts("#fields .columns b"),
                         self.tab.texts("#fields thead th")[1:])

    def test_names(self):
        self.open("Table")
        self.assertIn("</script><img src=x onerror=alert()><!--", self.tab.texts("#fields a"))
        self.assertEqual(self.tab.ask("document.images.length + "
                                      "performance.getEntriesByType('resource').length"), 0)
        self.assertTrue(self.tab.on("#types span", "struct AnInventory", """
            return node.scrollWidth <= node.clientWidth && node.innerText.endsWith("char>")"""))

    def test_from_summary_to_patch(self):
        self.tab.open("fight.html")
        findings = self.tab.texts(".finding h3, .finding p")
        self.assertRegex(findings[0], "^struct Queue")
        for text in findings:
            self.assertIn(text, " ".join(Path("summary.txt").read_text().replace("`", "").split()))

        self.tab.click(".finding a")
        document = json.loads(Path("fight.json").read_text())
        self.assertGreater(len(document["sharing"]), 1)
        self.assertEqual(len(self.tab.texts("#sharing .finding")), 1)
        self.assertEqual(set(self.tab.texts("#sharing a")), {"head", "tail", "limit"})

        session, self.tab.session = self.tab.session, {}
        self.tab.call("Browser.grantPermissions",
                      permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
        self.tab.session = session
        for key in "declaration", "patch":
            self.tab.click(f"#{key} button")
            self.assertEqual(self.tab.ask("navigator.clipboard.readText()"),
                             document["types"][0]["advice"][key])


unittest.main()
