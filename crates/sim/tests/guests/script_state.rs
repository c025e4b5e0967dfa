//! A script's state comes back exactly, from a keyframe or from a scene.

use quarterstep_sim::lab::{Check, Progress, verify};

use crate::{Folder, assert_has, assert_is_pure, last, reload, script_with, take_of};

const RICH: &str = r#"
local Spring = {}
Spring.__index = Spring
function Spring:pull(by) self.length += by end
local Modes = {}
function Modes.up(state) state.height += 1 if state.height > 6 then state.mode = Modes.down end end
function Modes.down(state) state.height -= 1 if state.height < 1 then state.mode = Modes.up end end
return {
    init = function()
        return { n = 0, height = 0, mode = Modes.up, spring = setmetatable({ length = 0 }, Spring), bag = {},
                 turn = quat.identity, doomed = true, _big = 2 ^ 53, _odd = { ["a.b"] = -0, [2.5] = "é", [true] = {} } }
    end,
    step = function(state)
        state.n += 1
        state.doomed = nil
        state.mode(state)
        state.spring:pull(0.1)
        state.turn *= quat.axis_angle(vector.one, 0.1)
        state.nose = state.turn * vector.create(0, 0, -1)
        -- The order of a loop depends on what has been in the table, unless that is rebuilt.
        state.bag[`#{state.n * 7919 % 101}`] = state.n
        state.bag[`#{state.n * 31 % 101}`] = nil
        state.order = state._big / 2 ^ 53 + #state._odd[2.5] + (if state.doomed then 1 else 0)
        for _, value in state.bag do state.order = (state.order * 3 + value) % 1009 end
    end,
}"#;

#[test]
fn objects_state_machines_and_loops_over_tables_replay_exactly() {
    let document = Folder::new().script(RICH, "").unwrap();
    assert_is_pure(&document);
    let take = take_of(&document);
    assert!((last(&take, "spring.length") - 12.0).abs() < 1e-5);
    assert_eq!(["min(height)", "max(height)"].map(|it| take.measure(it).unwrap()), [0.0, 7.0]);
    let restarted = take.scene().with(take.start_from(50)).unwrap();
    assert!(
        !quarterstep_sim::Take::simulate(&restarted)
            .unwrap()
            .channel("doomed")
            .is_some_and(|it| it.has_value(0))
    );
}

#[test]
fn tables_that_are_shared_stay_shared_and_cannot_be_saved() {
    let step = "state.a = state.a or { n = 0, owner = state } state.b = state.b or state.a \
        state.b.n += 1 state.same = state.a.owner == state";
    let document = Folder::new().script(&script_with("", step), "").unwrap();
    let take = take_of(&document);
    assert_eq!([last(&take, "a.n"), last(&take, "same")], [120.0, 1.0]);
    assert_has(&take.scene().with(take.start_from(9)).unwrap_err(), "in two places");
    let verification = verify(document.scene(), &Progress::default()).unwrap();
    assert_eq!(verification.first_mismatch(), None);
    assert_eq!(verification.skipped[0].0, Check::Restored);
}

#[test]
fn a_saved_state_still_plays_after_the_script_gains_a_value() {
    let folder = Folder::new();
    let script = script_with("", "");
    let mut document = folder.script(&script, "").unwrap();
    document.apply(take_of(&document).start_from(100)).unwrap();
    folder.write(
        "it.luau",
        script.replace("n = 0", "n = 0, fix = 5").replace("state.n += 1", "state.n += state.fix"),
    );
    reload(&mut document).unwrap();
    assert_eq!(last(&take_of(&document), "n"), 200.0);
}

#[test]
fn verify_catches_a_loop_in_the_order_of_addresses() {
    let step = "local set = {} for i = 1, 40 do set[{}] = i end state.order = 0 \
        for _, i in set do state.order = (state.order * 3 + i) % 1009 end";
    let document = Folder::new().script(&script_with("", step), "").unwrap();
    let verification = verify(document.scene(), &Progress::default()).unwrap();
    assert_eq!(verification.first_mismatch().unwrap().1.value, "order");
}
