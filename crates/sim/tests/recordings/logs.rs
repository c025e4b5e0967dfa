//! CSV files, as games and spreadsheets write them.

use glam::dvec3;
use quarterstep_sim::{ChannelKind, Take};

use crate::{found, open, refusal, values};

const CLEAN: &str = "time,x,y,z,state,rope,anchor.x,anchor.y,anchor.z,grounded\n\
    0,1.5,0,0,ground,,0,7,-11,true\n\
    0.02,1.5,0.25,0,air,2.5,0,7,-11,false\n\
    0.05,1.5,0.5,0,air,3.5,0,7,-11,false\n";

fn log(text: impl AsRef<[u8]>) -> Take {
    open("log.csv", text, None).unwrap()
}

#[test]
fn columns_become_a_position_vectors_numbers_and_states_by_name() {
    let take = log(CLEAN);
    assert_eq!(take.channel("position").unwrap().vector_at(2), dvec3(1.5, 0.5, 0.0));
    assert_eq!(take.channel("anchor").unwrap().kind, ChannelKind::Vector);
    assert_eq!(values(&take, "rope"), [None, Some(2.5), Some(3.5)]);
    assert_eq!(values(&take, "grounded"), [1.0, 0.0, 0.0].map(Some));
    assert_eq!(take.search("state == air and anchor.y == 7").unwrap(), [1..=2]);
    assert_eq!(take.scene().time_of(2), 0.05);
}

#[test]
fn a_log_as_people_really_save_it_is_the_same_take() {
    let utf16 = [0xff, 0xfe].into_iter().chain(CLEAN.encode_utf16().flat_map(u16::to_le_bytes));
    let (heading, rows) = CLEAN.split_once('\n').unwrap();
    let texts = [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace(',', " , "),
        CLEAN.replace(',', "\t"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.trim_end().to_owned(),
        CLEAN.replace("true", "TRUE").replace("false", "False").replace(",,", ",N/A,"),
        CLEAN.replace("time,x,y,z", "Time (s),X,Y,Z"),
        CLEAN.replace("time,x,y,z", "time,pos_x,pos_y,pos_z").replace("anchor.", "anchor_"),
        CLEAN.replace("air", "\"air\""),
        format!("Grapple test, build 12\n\n{CLEAN}\n,,,,\n"),
        format!("{CLEAN}0.06,1.5,0."),
        format!("{CLEAN}{heading}\n"),
        format!("{}\n{}", heading.replace(',', ";"), rows.replace(',', ";").replace('.', ",")),
    ];
    let expected = log(CLEAN).hash();
    for text in texts {
        assert_eq!(log(&text).hash(), expected, "{text}");
    }
    assert_eq!(log(Vec::from_iter(utf16)).hash(), expected);
}

#[test]
fn a_log_needs_only_time_and_then_says_that_motion_is_not_checked() {
    for text in ["time\n0\n0.1\n0.2\n", "time,health\n0,3\n0.1,2\n0.2,1\n"] {
        let take = log(text);
        assert_eq!(take.ticks(), 2);
        assert_eq!(take.caveats(), ["Motion is not checked: no actor has a position."]);
        assert_eq!(take.explain(0).marks, []);
    }
}

#[test]
fn actors_in_rows_in_blocks_or_in_columns_are_one_take() {
    let texts = [
        "time,actor,x,y,z,hp\n0,player,0,0,0,9\n0,orc,5,0,0,4\n1,player,1,0,0,8\n",
        "time,actor,x,y,z,hp\n0,player,0,0,0,9\n1,player,1,0,0,8\n0,orc,5,0,0,4\n",
        "time,player.pos.x,player.pos.y,player.pos.z,player.hp,orc.pos.x,orc.pos.y,orc.pos.z,orc.hp\n\
            0,0,0,0,9,5,0,0,4\n1,1,0,0,8,,,,\n",
    ];
    for text in texts {
        let take = log(text);
        assert_eq!(values(&take, "player.hp"), [Some(9.0), Some(8.0)], "{text}");
        assert_eq!(values(&take, "orc.position.x"), [Some(5.0), None], "{text}");
    }
}

#[test]
fn units_in_the_headings_are_read() {
    let take =
        log("time (ms),x (cm),y (cm),z (cm),speed [km/h],log\n0,0,0,0,3,\n20,50,0,0,4,jumped\n");
    assert_eq!(take.scene().time_of(1), 0.02);
    assert_eq!(values(&take, "position.x")[1], Some(0.5));
    assert_eq!(take.channel("speed").unwrap().unit, "km/h");
    assert_eq!(take.explain(1).steps.last().unwrap().summary, "jumped");
}

#[test]
fn a_log_that_shakes_teleports_and_passes_through_a_box_is_found_to() {
    let mut text = "time,x,y,z\n".to_owned();
    for row in 0..240 {
        let x = if row < 30 { 0.05 * f64::from(row % 2) } else { 0.0 };
        let z = -0.08 * f64::from(row) - if row >= 200 { 5.0 } else { 0.0 };
        text += &format!("{:.6},{x},0,{z}\n", f64::from(row) / 60.0);
    }
    let take =
        open("log.csv", text, Some("[[level.box]]\ncenter = [0, 0.5, -8]\nsize = [1, 1, 1]"))
            .unwrap();
    let mut kinds: Vec<_> = found(&take).into_iter().map(|(kind, _)| kind).collect();
    kinds.dedup();
    assert_eq!(kinds, ["oscillation", "tunnelling", "pop"]);
}

#[test]
fn what_is_ambiguous_is_refused_with_its_line_and_cause() {
    for (text, expected) in [
        ("t,x\n0,1\n", "log.csv: no line names the columns; one of them must be `time`"),
        ("time,x\n", "log.csv: there are no rows under the names of the columns"),
        ("time,a\n0,1\n2,1\n1,1\n", "log.csv:4: the time goes backwards"),
        ("time,a\n0,1\n1,2\n2,1O\n", "log.csv:4: expected a number for `a`, found `1O`"),
        ("time,a\n0,1\n12:30,2\n", "log.csv:3: expected a number for `time`, found `12:30`"),
        ("time,a\n0,1,5\n", "log.csv:2: the row has more cells than there are columns"),
        ("time,a,A\n0,1,2\n", "log.csv: two columns are called `A`"),
        ("time;a\n0,5;1.000\n", "thousands separators"),
        ("time (frames),a\n0,1\n", "unit of time `frames`"),
    ] {
        let refusal = refusal("log.csv", text);
        assert!(refusal.contains(expected), "{text}: {refusal}");
    }
}
