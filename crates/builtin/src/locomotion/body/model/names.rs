//! A guess at which clip is which, from the words in their names.

use quarterstep_mechanics::skeleton::Clip;

const GAITS: [&str; 4] = ["walk", "jog", "run", "sprint"];
/// The words for each way but forward.
const WAYS: [&[&str]; 3] = [&["back", "bwd"], &["left"], &["right"]];
/// A clip with one of these is not the plain loop.
const VARIANTS: [&str; 8] = ["start", "stop", "end", "turn", "crouch", "jump", "to", "attack"];

/// `Armature|WalkBack_01` has the words `armature`, `walk` and `back`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_small = false;
    for letter in name.chars() {
        if letter.is_uppercase() && follows_small {
            spaced.push(' ');
        }
        follows_small = letter.is_lowercase();
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// Whether a word begins with `stem`, as `running` does with `run`.
fn has_stem(clip: &Clip, stem: &str) -> bool {
    words(&clip.name).iter().any(|word| word.starts_with(stem))
}

fn is_variant(clip: &Clip) -> bool {
    words(&clip.name).iter().any(|word| VARIANTS.contains(&word.as_str()))
}

/// The clip with the shortest name that fits, which is the plainest.
fn plainest(clips: &[Clip], fits: impl Fn(&Clip) -> bool) -> Option<&Clip> {
    clips.iter().filter(|clip| fits(clip)).min_by_key(|clip| clip.name.len())
}

/// The plainest clip that has all the stems of one set. Earlier sets are tried first.
pub(super) fn single<'a>(clips: &'a [Clip], sets: &[&[&str]]) -> Option<&'a Clip> {
    sets.iter().find_map(|set| plainest(clips, |clip| set.iter().all(|it| has_stem(clip, it))))
}

/// A clip for each gait and each way that has one.
pub(super) fn walks(clips: &[Clip]) -> Vec<&Clip> {
    let ways_of = |clip: &Clip| WAYS.map(|way| way.iter().any(|stem| has_stem(clip, stem)));
    let mut found: Vec<&Clip> = Vec::new();
    for gait in GAITS.into_iter().chain(["strafe"]) {
        for way in 0..=WAYS.len() {
            let wanted = [1, 2, 3].map(|other| other == way);
            let fits =
                |clip: &Clip| has_stem(clip, gait) && !is_variant(clip) && ways_of(clip) == wanted;
            if let Some(clip) = plainest(clips, fits)
                && found.iter().all(|other| other.name != clip.name)
            {
                found.push(clip);
            }
        }
    }
    // An exporter often gives a file's only clip a name that says nothing.
    if found.is_empty() && clips.len() == 1 {
        found.push(&clips[0]);
    }
    found
}
