"""How changes to runtime properties are found, sent and merged."""

import copy
import datetime
import json
import pickle
import random
from unittest import mock

from support.operation import OperationTest

from cloudify.exceptions import NonRecoverableError, RecoverableError

DATE = datetime.date(2020, 1, 1)


class PropertiesTest(OperationTest):
    def given(self, **stored):
        self.engine.store(stored)
        self.instance = self.ctx.instance
        return self.instance.runtime_properties


class ChangeTrackingTest(PropertiesTest):
    def assert_sends(self, *changes):
        self.engine.changes.clear()
        self.instance.update()
        self.assertEqual(self.engine.changes, list(changes))

    def test_reading_and_rewriting_the_same_values_sends_nothing(self):
        properties = self.given(a={"b": ["é"]}, c=1)
        properties["a"] = properties.pop("a")
        self.assert_sends()

    def test_only_the_deepest_changed_key_is_sent(self):
        self.given(vm={"ip": "a", "disk": {"gb": 1}})["vm"]["disk"]["gb"] = 2
        self.assert_sends({"keys": ["vm", "disk", "gb"], "value": 2})

    def test_a_removal_differs_from_none(self):
        properties = self.given(a=1, b=2)
        del properties["a"]
        properties["b"] = None
        self.assert_sends({"keys": ["a"]}, {"keys": ["b"], "value": None})

    def test_a_list_is_sent_whole(self):
        self.given(ports=[{"n": 1}, 2])["ports"][0]["n"] = 3
        self.assert_sends({"keys": ["ports"], "value": [{"n": 3}, 2]})

    def test_a_change_is_sent_once(self):
        self.given()["a"] = 1
        self.assert_sends({"keys": ["a"], "value": 1})
        self.assert_sends()

    def test_one_and_true_are_different_values(self):
        properties = self.given(a=1)
        for value in (True, 1.0, 1):
            properties["a"] = value
            self.instance.update()
            self.assertIs(type(self.engine.committed["a"]), type(value))

    def test_assignment_replaces_all_in_the_same_dict(self):
        properties = self.given(a=1)
        self.instance.runtime_properties = {"b": 2}
        self.assertEqual(properties, {"b": 2})
        self.assert_sends({"keys": ["a"]}, {"keys": ["b"], "value": 2})

    def test_assigning_them_to_themselves_loses_nothing(self):
        properties = self.given(a=1)
        self.instance.runtime_properties = properties
        self.assertEqual(properties, {"a": 1})

    def test_a_copy_is_a_plain_dict(self):
        properties = self.given(a={"b": 1})
        pickled = pickle.loads(pickle.dumps(properties))
        for each in (
            copy.copy(properties),
            copy.deepcopy(properties),
            pickled,
        ):
            self.assertEqual((type(each), each), (dict, {"a": {"b": 1}}))

    def test_a_related_instance_has_properties_of_its_own(self):
        self.given()
        target = self.instance.relationships[0].target.instance
        target.runtime_properties["client"] = "web_1"
        self.instance.update()
        stored = self.engine.instance["relationships"][0]["target"]["instance"]
        self.assertEqual(stored["runtime_properties"], {"client": "web_1"})
        self.assertEqual(self.engine.properties, {})

    def test_the_engine_ends_with_what_the_script_has(self):
        dice = random.Random(1)
        properties = self.given()
        for step in range(60):
            place = properties
            key = dice.choice("abc")
            while isinstance(place.get(key), dict) and dice.random() < 0.8:
                place, key = place[key], dice.choice("abc")
            if dice.random() < 0.2:
                place.pop(key, None)
            else:
                place[key] = dice.choice([{}, {"a": {}}, [step], step, None])
            if dice.random() < 0.5:
                self.instance.update()
                self.assertEqual(self.engine.committed, properties, step)


class BadValueTest(PropertiesTest):
    def assert_stores(self, values, problem):
        with self.assertRaisesRegex(NonRecoverableError, problem):
            self.instance.update()
        self.assertEqual(self.engine.properties, values)

    def test_a_value_that_is_not_json_is_named_and_the_rest_is_sent(self):
        self.given()["vm"] = {"id": 7, "made": DATE}
        self.assert_stores({"vm": {"id": 7}}, "'vm.made' is not stored.*date")

    def test_the_old_value_stays(self):
        self.given(made="then")["made"] = DATE
        self.assert_stores({"made": "then"}, "'made' is not stored")

    def test_null_takes_its_place_in_a_list(self):
        self.given()["all"] = [1, DATE, 3]
        self.assert_stores({"all": [1, None, 3]}, "'all.1' is not stored")

    def test_a_key_that_is_not_text(self):
        self.given().update({("a", "b"): 1, 2: "kept"})
        self.assert_stores({"2": "kept"}, "its key is no text")

    def test_a_value_that_contains_itself(self):
        loop = self.given()["loop"] = {"id": 7}
        loop["self"] = loop
        self.assert_stores({"loop": {"id": 7}}, "'loop.self' is not stored")

    def test_what_the_engine_refuses_is_sent_again_in_parts(self):
        self.given().update(a=1, vm={"id": 7, "log": "too large"})
        for _ in range(2):
            self.assert_stores(
                {"a": 1, "vm": {"id": 7}},
                "^'vm.log' is not stored: it is too large$",
            )

    def test_a_corrected_value_is_no_longer_a_problem(self):
        properties = self.given()
        properties.update(a="too large", b=DATE)
        self.assert_stores({}, "'b' is not stored.*; 'a' is not stored")
        properties.update(a="small", b=str(DATE))
        self.instance.update()
        self.assertEqual(
            json.dumps(self.engine.committed), json.dumps(properties)
        )


class ConflictTest(PropertiesTest):
    def setUp(self):
        super().setUp()
        self.until_end(mock.patch("time.sleep"))

    def test_merge_is_called_again_with_the_latest_values(self):
        self.given(count=0)["mine"] = True
        self.engine.rivals = [{"count": 10}]
        seen = []

        def merge(ours, latest):
            seen.append(copy.deepcopy(ours))
            return {"mine": ours.pop("mine"), "count": latest["count"] + 1}

        self.instance.update(on_conflict=merge)
        self.assertEqual(seen, [{"count": 0, "mine": True}] * 2)
        self.assertEqual(self.engine.committed, {"mine": True, "count": 11})

    def test_it_keeps_trying_while_others_make_progress(self):
        self.given(count=0)
        self.engine.rivals = [{"count": count} for count in range(1, 26)]
        self.instance.update(lambda _, latest: {"count": latest["count"] + 1})
        self.assertEqual(self.engine.committed, {"count": 26})

    def test_it_gives_up_when_a_reload_never_helps(self):
        self.given()
        self.engine.rivals = [{}] * 100
        with self.assertRaisesRegex(RecoverableError, "another operation"):
            self.instance.update(lambda ours, latest: latest)

    def test_refresh_keeps_changes_and_shows_those_of_the_ctx_command(self):
        properties = self.given()
        properties["mine"] = 1
        self.engine.properties["theirs"] = 2
        self.instance.refresh()
        self.assertEqual(properties, {"mine": 1, "theirs": 2})

    def test_a_forced_refresh_drops_changes(self):
        properties = self.given(a=1)
        properties["mine"] = DATE
        self.engine.committed = {"a": 2}
        self.instance.refresh(force=True)
        self.assertEqual(properties, {"a": 2})
