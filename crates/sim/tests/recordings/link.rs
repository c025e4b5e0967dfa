//! The live link, with a socket for a game.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use quarterstep_sim::link::Listener;
use quarterstep_sim::{Document, Edit, Take};

use crate::values;
use crate::writer::{Writer, doubles};

const PATIENCE: Duration = Duration::from_secs(60);

fn wait_until(is_so: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn listen() -> (Listener, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_owned();
    let file_for = move |run| Some(path.join(format!("{run}.qrec")));
    (Listener::start(0, file_for, || ()).unwrap(), folder)
}

fn connect(listener: &Listener) -> TcpStream {
    let game = TcpStream::connect(("127.0.0.1", listener.port())).unwrap();
    game.set_read_timeout(Some(PATIENCE)).unwrap();
    game
}

fn frames(listener: &Listener) -> usize {
    listener.run().map_or(0, |run| run.reel.frames())
}

fn game(frames: u32) -> Writer {
    let mut writer = Writer::new();
    writer.slider("Walk Speed", 0, [5.0, 0.0, 10.0]);
    for frame in 0..frames {
        writer.actor("player", [if frame < 70 { 0.0 } else { 9.0 }, 0.0, 0.0]);
        writer.number("frame", frame as f32);
        writer.end_frame(f64::from(frame) / 60.0);
    }
    writer
}

fn assert_is_told(game: &mut TcpStream, value: f64) {
    let expected = [&[128, 18][..], &doubles(&[value]), b"Walk Speed"].concat();
    let mut told = vec![0; expected.len()];
    game.read_exact(&mut told).unwrap();
    assert_eq!(told, expected);
}

#[test]
fn a_take_that_grew_with_the_game_is_the_take_of_its_file_though_the_game_was_killed() {
    let (listener, _folder) = listen();
    let writer = game(100);
    let mut socket = connect(&listener);
    socket.write_all(&writer.bytes[..writer.ends[0]]).unwrap();
    wait_until(|| frames(&listener) == 1);
    let run = listener.run().unwrap();
    let mut document = Document::of_run(&run, None).unwrap();
    let mut take = Take::simulate(document.scene()).unwrap();

    // It arrives in pieces that end anywhere, and the last frame never does.
    let mut sent = writer.ends[0];
    for piece in writer.bytes[sent..writer.bytes.len() - 5].chunks(333) {
        socket.write_all(piece).unwrap();
        sent += piece.len();
        wait_until(|| frames(&listener) == writer.ends.partition_point(|end| *end <= sent));
        document.apply(Edit::set("Walk_Speed", sent % 10)).unwrap();
        take = take.continued(document.scene(), 1000).unwrap();
        assert_eq!(take.ticks() + 1, frames(&listener));
    }
    drop(socket);
    wait_until(|| listener.has_had_a_game());
    let saved = Take::simulate(Document::open(&run.file).unwrap().scene()).unwrap();
    assert_eq!(values(&saved, "player.frame").last(), Some(&Some(98.0)));
    assert_eq!((take.hash(), take.findings()), (saved.hash(), saved.findings()));
    assert_eq!(take.findings().len(), 1);

    document.apply(Edit::set("detect.pop_distance", 5)).unwrap();
    assert!(take.continued(document.scene(), 1000).is_none());
}

#[test]
fn sliders_reach_the_game_go_back_to_their_defaults_and_reach_its_next_run() {
    let (listener, folder) = listen();
    let set =
        |value: f64| BTreeMap::from([("Walk_Speed".to_owned(), value), ("other".to_owned(), 1.0)]);
    listener.set(set(7.0));
    let mut socket = connect(&listener);
    socket.write_all(&game(3).bytes).unwrap();
    assert_is_told(&mut socket, 7.0);
    listener.set(BTreeMap::new());
    assert_is_told(&mut socket, 5.0);
    listener.set(set(8.0));
    assert_is_told(&mut socket, 8.0);
    drop(socket);

    let mut socket = connect(&listener);
    socket.write_all(&game(5).bytes).unwrap();
    assert_is_told(&mut socket, 8.0);
    wait_until(|| frames(&listener) == 5);
    drop(listener);
    assert_eq!(socket.read(&mut [0]).unwrap_or(0), 0);
    for (name, frames) in [("0.qrec", 3), ("1.qrec", 5)] {
        assert_eq!(std::fs::read(folder.path().join(name)).unwrap(), game(frames).bytes);
    }
}

#[test]
fn what_is_no_game_or_sends_damage_is_cut_off_with_its_cause_and_the_next_game_is_taken() {
    let (listener, folder) = listen();
    let is_troubled_by =
        |cause: &str| listener.trouble().is_some_and(|it| it.to_string().contains(cause));
    connect(&listener).write_all(b"hello there").unwrap();
    wait_until(|| is_troubled_by("not a recording"));
    connect(&listener).write_all(b"QREC\x09\0\0\0").unwrap();
    wait_until(|| is_troubled_by("needs a newer Quarterstep"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);

    connect(&listener).write_all(&[game(4).bytes, vec![0; 2]].concat()).unwrap();
    wait_until(|| is_troubled_by("zeros in place of a record"));
    assert_eq!(frames(&listener), 4);
    connect(&listener).write_all(&game(6).bytes).unwrap();
    wait_until(|| frames(&listener) == 6);

    let taken = Listener::start(listener.port(), |_| None, || ()).err().unwrap().to_string();
    assert!(taken.contains("another Quarterstep may be listening"), "{taken}");
}
