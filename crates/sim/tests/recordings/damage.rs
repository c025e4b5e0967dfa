//! Streams that are cut short, damaged, or from a later version.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::writer::{Writer, doubles, floats, wholes};
use crate::{UNTURNED, fixture, found, open, refusal, take_of, values};

fn walk(frames: u32, mut also: impl FnMut(&mut Writer, u32)) -> Writer {
    let mut writer = Writer::new();
    for frame in 0..frames {
        writer.actor("player", [0.05 * f64::from(frame), 0.0, 0.0]);
        writer.state("mode", &format!("mode_{}", frame / 3));
        also(&mut writer, frame);
        writer.end_frame(f64::from(frame) / 60.0);
    }
    writer
}

#[test]
fn a_recording_cut_at_any_byte_opens_up_to_its_last_whole_frame() {
    // Some frames are long enough to need the long form of a length.
    let writer = walk(8, |writer, frame| (0..2 * frame).for_each(|_| writer.line([0.0; 6])));
    let whole = values(&take_of(&writer), "player.position.x");
    for length in 0..=writer.bytes.len() {
        let frames = writer.ends.iter().filter(|end| **end <= length).count();
        if frames == 0 {
            assert_eq!(
                refusal("a.qrec", &writer.bytes[..length]),
                "a.qrec: the recording has no whole frame"
            );
            continue;
        }
        let take = open("a.qrec", &writer.bytes[..length], None).unwrap();
        assert_eq!(values(&take, "player.position.x"), whole[..frames], "{length}");
        assert_eq!(found(&take), [], "{length}");
        let says_so = take.caveats().iter().any(|caveat| caveat.contains("cut short"));
        assert!(!(writer.ends.contains(&length) && says_so), "{length}");
        assert!(!writer.ends.contains(&(length + 1)) || says_so, "{length}");
    }
}

#[test]
fn what_a_later_client_adds_is_skipped() {
    let plain = walk(9, |writer, _| writer.number("rope", 2.0));
    let later = walk(9, |writer, _| {
        writer.between(99, &[&[7; 300]]);
        writer.add(98, &[b"new"]);
        writer.named(20, "rope", &floats(&[2.0, 99.0]));
    });
    assert_eq!(take_of(&later).hash(), take_of(&plain).hash());
    assert_eq!(take_of(&later).caveats()[0], "Records of unknown kinds are skipped: 18 of them.");
}

#[test]
fn a_newer_version_or_another_kind_of_file_is_refused_by_name() {
    let mut bytes = fixture();
    bytes[4] = 2;
    let expected =
        "a.qrec: a recording of version 2 needs a newer Quarterstep; this one reads up to 1";
    assert_eq!(refusal("a.qrec", bytes), expected);
    let expected = "a.qrec: this is not a recording: it does not begin with `QREC`";
    assert_eq!(refusal("a.qrec", "time,x,y,z\n"), expected);
}

#[test]
fn damage_keeps_the_frames_before_it_and_is_a_finding_that_names_its_cause() {
    type Damage = fn(&mut Writer);
    let cases: [(Damage, &str); 10] = [
        (|it| it.add(50, &[&[0; 23]]), "the tag 50 is too short"),
        (|it| it.add(17, &[&wholes(&[900])]), "no text has the id 900"),
        (|it| it.between(2, &[&wholes(&[1]), b"again"]), "two texts have the id 1"),
        (|it| it.between(2, &[&wholes(&[u32::MAX])]), "the limit is 1000000"),
        (|it| it.between(3, &[&wholes(&[1, u32::MAX, u32::MAX])]), "shorter than it says"),
        (|it| it.between(3, &[&wholes(&[1, 0, 1, 0, 1, 2])]), "has no point 0"),
        (|it| it.level(5, "", UNTURNED, [0.0; 3]), "no mesh has the id 5"),
        (|it| it.between(7, &[&doubles(&[f64::NAN])]), "not a finite number"),
        (|it| it.bytes.extend([7, 255, 255, 255, 255, 255]), "over the limit of 64 MB"),
        (|it| it.bytes.extend([0; 4096]), "zeros in place of a record"),
    ];
    for (damage, cause) in cases {
        let take = take_of(&walk(9, |writer, frame| {
            if frame == 5 {
                damage(writer);
            }
        }));
        assert_eq!((take.ticks(), found(&take)), (4, vec![("damaged", 4)]), "{cause}");
        assert!(take.findings()[0].message.contains(cause), "{:?}", take.findings());
    }
}

#[test]
fn no_mutation_of_a_recording_crashes_its_take_or_an_explanation() {
    let effort: u64 = std::env::var("QUARTERSTEP_EFFORT").map_or(1, |it| it.parse().unwrap());
    let awkward = [f32::NAN, f32::INFINITY, f32::MAX, -1e9, 0.0].map(f32::to_le_bytes);
    let mut opened = 0;
    for seed in 0..3000 * effort {
        let mut rng = Pcg64::seed_from_u64(seed);
        let mut bytes = fixture();
        for _ in 0..rng.random_range(1..6) {
            let at = rng.random_range(8..bytes.len() - 8);
            match rng.random_range(0..8) {
                0 => _ = bytes.drain(at..at + rng.random_range(1..8)),
                1 => bytes.insert(at, rng.random()),
                2..=4 => bytes[at..at + 4].copy_from_slice(&awkward[rng.random_range(0..5)]),
                5 => bytes[at] = rng.random_range(0..70),
                _ => bytes[at] ^= 1 << rng.random_range(0..8),
            }
        }
        let take = match open("a.qrec", bytes, None) {
            Ok(take) => take,
            Err(error) => {
                let error = error.to_string();
                assert!(!error.contains("crash") && !error.contains("bug"), "seed {seed}: {error}");
                continue;
            }
        };
        opened += 1;
        assert_eq!(take.stopped_by(), None, "seed {seed}");
        take.caveats();
        for tick in 0..=take.ticks() {
            let steps = take.explain(tick).steps;
            assert_eq!(steps.iter().find(|step| step.id == "crash"), None, "seed {seed}");
        }
    }
    assert!(opened > 1500 * effort, "only {opened} opened");
}
