from pepper_app.attention.observation import Glance
from pepper_app.shop.controls import ControlPanel, Controls


def test_a_frame_keeps_its_controls_and_only_one_frame_gets_a_glance(table):
    panel = ControlPanel(Controls(table))
    panel.change(glance=Glance("mug"), eye_colour=0xFF)
    first = panel.take_for_frame()
    panel.pause("staff", True)
    assert first == Controls(table, glance=Glance("mug"), eye_colour=0xFF)
    assert panel.take_for_frame() == Controls(table, frozenset({"staff"}), eye_colour=0xFF)


def test_it_is_paused_until_every_reason_has_gone(table):
    panel, paused = ControlPanel(Controls(table)), []
    for reason, applies in [("staff", True), ("neck", True), ("staff", False), ("neck", False)]:
        panel.pause(reason, applies)
        paused.append(panel.controls.paused)
    assert paused == [True, True, True, False]
