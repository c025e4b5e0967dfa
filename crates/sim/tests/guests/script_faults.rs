//! Each way in which a script can go wrong names its cause, its line and its tick.

use quarterstep_sim::{Document, Take};

use crate::{Folder, assert_has, script_with, stop_of, take_of};

/// `fault` runs on tick 70. `before` is on line 3, and `fault` on line 5.
#[track_caller]
fn assert_stops(before: &str, fault: &str, line: usize, cause: &str) {
    let script = script_with(before, &format!("if state.n == 70 then {fault} end"));
    let take = take_of(&Folder::new().script(&script, "").unwrap());
    let stop = stop_of(&take);
    assert_eq!((stop.kind, stop.tick), ("crash", 70), "{}", stop.message);
    assert_has(&stop.message, &format!("it.luau:{line}: "));
    assert_has(&stop.message, cause);
    assert_eq!(take.column("n").unwrap().at(69), 69.0);
    assert_eq!(take.explain(69).steps, []);
}

#[test]
fn an_error_ends_the_take_at_its_line() {
    for (fault, cause) in [
        ("local x = state.missing + 1", "arithmetic"),
        ("error('out of cheese')", "out of cheese"),
        ("error({})", "it raised a table"),
        ("assert(false)", "assertion failed"),
        ("cx:stage('Deep', function() local x = nil + 1 end)", "arithmetic"),
        ("cx:stage('Nothing')", "must be a function"),
        ("cx.ray(cx.start, vector.one, 1)", "with a colon"),
        ("cx:ray(cx.start, nil, 1)", "`direction` must be a vector, and is nil"),
        ("cx:ray(cx.start, vector.normalize(vector.zero), 1)", "not finite"),
        ("cx:ray(cx.start, vector.one, -1)", "0 or more"),
        ("cx:fan(cx.start, 0, 1e9, 1)", "4096 directions"),
        ("cx:slide(cx.start, vector.one, { radious = 1 })", "did you mean `radius`"),
        ("cx:slide(cx.start, vector.one, { radius = 0 })", "radius and height"),
        ("cx:finding('stuk', 'Stuck.')", "did you mean `stuck`"),
        ("cx:channel('list', {})", "is a table"),
        ("local x = params.gravity", "unknown key `gravity`"),
        ("require('./late')", "at the top of the file"),
        ("math.randomseed(1)", "the scene's `seed`"),
    ] {
        assert_stops("", fault, 5, cause);
    }
}

#[test]
fn a_slip_in_a_debug_shape_shows_on_the_tick_in_view_and_ends_no_take() {
    for (slip, cause) in [
        ("cx:line(cx.start, cx.start, 'purple')", "unknown color"),
        ("cx:line(cx.start)", "`to` must be a vector"),
        ("cx.point(cx.start)", "with a colon"),
        ("cx:point(cx.start, { layer = 'rope' })", "unknown layer"),
        ("cx:map('Heat', 0, { 1 })", "do not fill rows"),
        ("cx:mannequin(cx.start, { motion = 'fal' })", "did you mean `fall`"),
    ] {
        let take = take_of(&Folder::new().script(&script_with("", slip), "").unwrap());
        assert_eq!(take.stopped_by(), None);
        let crash = take.explain(9).steps.pop().unwrap();
        assert_has(&crash.summary, cause);
        assert_eq!(crash.source.unwrap().line, 5);
    }
}

#[test]
fn an_endless_loop_is_stopped_even_if_it_catches_errors() {
    assert_stops("", "while true do end", 5, "endless loop");
    assert_stops(
        "",
        "while true do pcall(function() while true do end end) end",
        5,
        "endless loop",
    );
    assert_stops("", "string.find(('a'):rep(5000), ('a-'):rep(9) .. 'b')", 5, "endless loop");
}

#[test]
fn runaway_recursion_and_allocation_are_stopped() {
    assert_stops("local function f(n) return f(n + 1) + 1 end", "f(0)", 3, "call itself");
    assert_stops("local function f(cx) cx:stage('Again', f, cx) end", "f(cx)", 3, "call itself");
    let by_metamethod = "local t = setmetatable({}, { __tostring = function(t) print(t) end })";
    assert_stops(by_metamethod, "print(t)", 3, "stack overflow");
    assert_stops(
        "",
        "local t = {} while true do table.insert(t, table.create(9000, 1)) end",
        5,
        "memory",
    );
    assert_stops("", "local s = 'x' while true do s ..= s end", 5, "memory");
    assert_stops("", "local s = string.rep('x', 9e8)", 5, "memory");
    assert_stops("", "state.log = table.create(200000, 1)", 4, "limit of 100000 values");
}

#[test]
fn state_outside_the_state_is_refused() {
    let refusal = "must be in `state`";
    assert_stops("local count = 0", "count += 1", 5, "`count` is declared outside");
    assert_stops("local last", "last = state", 5, refusal);
    assert_stops("local n = 0 local function count() n = n + 1 end", "count()", 3, refusal);
    assert_stops(
        "local bump = (function() local n = 0 return function() n += 1 end end)()",
        "bump()",
        3,
        refusal,
    );
    assert_stops("", "count = 1", 5, refusal);
    assert_stops("count = 0", "count += 1", 5, refusal);
    assert_stops("", "_G.count = 1", 5, refusal);
    assert_stops("local memo = { deep = {} }", "table.insert(memo.deep, 1)", 5, refusal);
    assert_stops("local memo = setmetatable({}, {})", "getmetatable(memo).n = 1", 5, refusal);
    assert_stops("local memo = { [{}] = 1 }", "next(memo).n = 1", 5, refusal);
    for shared in [
        "cx",
        "cx.setup",
        "params",
        "input",
        "math",
        "quat",
        "getmetatable('')",
        "getmetatable(params)",
    ] {
        assert_stops("", &format!("rawset({shared}, 'n', 1)"), 5, refusal);
    }
    assert_stops("", "state.next = function() return state end", 4, "`state.next` is a function");
    assert_stops("", "state[{}] = 1", 4, "a table as a key");
    assert_stops("", "return { n = 1 }", 4, "in place");
}

#[test]
fn a_script_has_no_files_processes_network_or_clock() {
    assert_stops("", "local t = os.clock()", 5, "a script has no `os`");
    assert_stops("", "io.open('it.luau')", 5, "a script has no `io`");
    let absent = "for _, name in { 'os', 'io', 'debug', 'package', 'coroutine', 'buffer', 'dofile', 'loadstring', \
        'getfenv', 'setfenv', 'collectgarbage', 'gcinfo', 'newproxy' } do assert(_G[name] == nil, name) end \
        assert(_G.string ~= nil)";
    let take = take_of(&Folder::new().script(&script_with("", absent), "").unwrap());
    assert_eq!(take.stopped_by(), None);

    let folder = Folder::new();
    let secret = folder.write("secret.luau", "return 1");
    for wanted in ["../secret", "lib/../../secret", secret.to_str().unwrap()] {
        let script =
            folder.write("inner/it.luau", script_with(&format!("require([[{wanted}]])"), ""));
        assert_has(&Document::open(&script).unwrap_err(), "outside the script's folder");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&secret, folder.path("inner/link.luau")).unwrap();
        let script = folder.write("inner/it.luau", script_with("require('./link')", ""));
        assert_has(&Document::open(&script).unwrap_err(), "outside the script's folder");
    }
}

#[test]
fn a_script_that_does_not_load_names_its_line() {
    let with = |key: &str| {
        format!("return {{\ninit = function() return {{}} end, step = function() end,\n{key}\n}}")
    };
    let deep = format!("\n\nreturn {}1{}", "(".repeat(50_000), ")".repeat(50_000));
    for (script, place, cause) in [
        (script_with("local = 1", ""), "it.luau:3", "Expected identifier"),
        (script_with("while true do end", ""), "it.luau:3", "endless loop"),
        (script_with("local x = math.random()", ""), "it.luau:3", "only inside"),
        (script_with("require('./none')", ""), "it.luau:3", "none.luau: cannot read"),
        (script_with("require('./it')", ""), "it.luau:3", "require each other"),
        (script_with("require('./broken')", ""), "broken.luau:2", "out of cheese"),
        (script_with("-- \0", ""), "it.luau:3", "NUL character"),
        (deep, "it.luau:3", "recursion depth"),
        (String::new(), "it.luau", "must end with `return"),
        ("-".repeat(2 << 20), "it.luau", "1048576 bytes"),
        ("return { init = print }".to_owned(), "it.luau", "step: it must be a function"),
        (with("parms = {}"), "it.luau:3", "did you mean `params`"),
        (with("params = { speed = 5 }"), "it.luau:3", "params.speed: it is a number"),
        (with("params = { speed = { default = 5 } }"), "it.luau:3", "add `min` and `max`"),
        (with("params = { speed = { min = 0, max = 1 } }"), "it.luau:3", "no `default`"),
        (
            with("params = { speed = { default = 5, min = 0, max = 1 } }"),
            "it.luau:3",
            "outside the range",
        ),
        (with("params = { speed = { default = 1, min = 1, max = 0 } }"), "it.luau:3", "is empty"),
        (
            with("params = { speed = { default = 1, min = 0, max = 2, units = 'm' } }"),
            "it.luau:3",
            "`unit`",
        ),
        (with("params = { seed = { default = true } }"), "it.luau:3", "a scene has its own `seed`"),
        (
            with("params = { build = { default = true } }"),
            "it.luau:3",
            "a scene has its own `build`",
        ),
        (
            with("params = { way = { default = 'a', choices = { 'b' } } }"),
            "it.luau:3",
            "unknown choice",
        ),
        (with("params = (function() local t = {} t.t = t return t end)()"), "it.luau", "nested"),
        (with("inputs = { jump = 'buton' }"), "it.luau:3", "did you mean `button`"),
        (
            with("inputs = { jump = { kind = 'button', keys = { 'R' } } }"),
            "it.luau:3",
            "ends driving",
        ),
        (
            with("inputs = { move = { kind = 'axes', keys = { 'A' } } }"),
            "it.luau:3",
            "needs 4 keys",
        ),
        (with("layers = { trail = {} }"), "it.luau:3", "there already"),
    ] {
        let folder = Folder::new();
        folder.write("broken.luau", "\nerror('out of cheese')");
        let error = folder.script(&script, "").unwrap_err().to_string();
        assert!(error.starts_with(&format!("{place}:")), "{error}");
        assert_has(&error, cause);
    }
}

#[test]
fn a_fault_in_init_refuses_the_take_and_one_in_draw_shows_on_its_tick() {
    let folder = Folder::new();
    for (init, cause) in
        [("error('no')", "it.luau:2: no"), ("return 1", "it.luau:2: `init` must return")]
    {
        let script = format!("return {{ step = print,\ninit = function() {init} end }}");
        assert_has(
            &Take::simulate(folder.script(&script, "").unwrap().scene()).err().unwrap(),
            cause,
        );
    }
    let script = "return { init = function() return { n = 0 } end, step = function(s) s.n += 1 end,\n\
        draw = function(s) assert(s.n ~= 5, 'five') s.n = 100 end }";
    let take = take_of(&folder.script(script, "").unwrap());
    let crash = take.explain(5).steps.pop().unwrap();
    assert_has(&crash.summary, "five");
    assert_eq!(crash.source.unwrap().to_string(), "it.luau:2");
    assert_eq!(take.replay(6).last(), Some(&6.0));
}

#[test]
fn a_number_that_is_not_finite_ends_the_take_and_a_flood_of_notes_does_not() {
    let folder = Folder::new();
    let take = take_of(
        &folder.script(&script_with("", "if state.n == 9 then state.x = 0 / 0 end"), "").unwrap(),
    );
    assert_eq!((stop_of(&take).kind, take.ticks()), ("non_finite", 9));

    let flood = "if state.n == 9 then for i = 1, 12000 do print(i) end end";
    let steps = take_of(&folder.script(&script_with("", flood), "").unwrap()).explain(9).steps;
    assert_eq!(steps.len(), 10_001);
    assert_eq!(steps[10_000].label, "The rest is left out");
}
