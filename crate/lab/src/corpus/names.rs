//! Reads the emotion and the speaker from the file names of well-known corpora.

use std::path::Path;

type Codes = &'static [(&'static str, &'static str)];

const EMODB: Codes = &[
    ("w", "anger"),
    ("l", "boredom"),
    ("e", "disgust"),
    ("a", "fear"),
    ("f", "happiness"),
    ("t", "sadness"),
    ("n", "neutral"),
];
const CREMA_D: Codes = &[
    ("ang", "anger"),
    ("dis", "disgust"),
    ("fea", "fear"),
    ("hap", "happiness"),
    ("neu", "neutral"),
    ("sad", "sadness"),
];
const RAVDESS: Codes = &[
    ("01", "neutral"),
    ("02", "calm"),
    ("03", "happiness"),
    ("04", "sadness"),
    ("05", "anger"),
    ("06", "fear"),
    ("07", "disgust"),
    ("08", "surprise"),
];
const SAVEE: Codes = &[
    ("a", "anger"),
    ("d", "disgust"),
    ("f", "fear"),
    ("h", "happiness"),
    ("n", "neutral"),
    ("sa", "sadness"),
    ("su", "surprise"),
];
const SAVEE_SPEAKERS: [&str; 4] = ["dc", "je", "jk", "kl"];
const EMOVO: Codes = &[
    ("dis", "disgust"),
    ("gio", "happiness"),
    ("neu", "neutral"),
    ("pau", "fear"),
    ("rab", "anger"),
    ("sor", "surprise"),
    ("tri", "sadness"),
];

/// `9` stands for any digit and `a` for any letter.
fn has_shape(text: &str, shape: &str) -> bool {
    let fits = |(byte, wanted): (u8, u8)| match wanted {
        b'9' => byte.is_ascii_digit(),
        b'a' => byte.is_ascii_lowercase(),
        _ => byte == wanted,
    };
    text.len() == shape.len() && text.bytes().zip(shape.bytes()).all(fits)
}

/// The emotion and the speaker.
pub fn parse(path: &Path) -> Option<(&'static str, String)> {
    let name = path.file_stem()?.to_str()?.to_lowercase();
    let folder = path
        .parent()
        .and_then(Path::file_name)
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let (codes, code, speaker) = if has_shape(&name, "99a99aa") {
        (EMODB, &name[5..6], &name[..2])
    } else if has_shape(&name, "9999_aaa_aaa_aa") || has_shape(&name, "9999_aaa_aaa_a") {
        (CREMA_D, &name[9..12], &name[..4])
    } else if has_shape(&name, "99-99-99-99-99-99-99") {
        // BanglaSER's names have this shape too, with other codes. RAVDESS has two sentences, said twice.
        let ravdess = [&name[9..11], &name[12..14], &name[15..17]]
            .iter()
            .all(|field| matches!(*field, "01" | "02"));
        (if ravdess { RAVDESS } else { &[] }, &name[6..8], &name[18..])
    } else if has_shape(&name, "aaa-a9-a9") {
        (EMOVO, &name[..3], &name[4..6])
    } else {
        // SAVEE comes as DC/sa01.wav or as DC_sa01.wav.
        let (speaker, rest) = name.split_once('_').unwrap_or((&folder, &name));
        let known = SAVEE_SPEAKERS.contains(&speaker)
            && (has_shape(rest, "a99") || has_shape(rest, "aa99"));
        (SAVEE, known.then(|| &rest[..rest.len() - 2])?, speaker)
    };
    codes
        .iter()
        .find(|(known, _)| *known == code)
        .map(|(_, emotion)| (*emotion, speaker.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_corpus_is_read_by_its_own_key() {
        for (name, expected) in [
            ("wav/03a01Fa.wav", Some(("happiness", "03"))),
            ("1001_DFA_ANG_XX.wav", Some(("anger", "1001"))),
            ("1040_ITH_SAD_X.wav", Some(("sadness", "1040"))),
            ("Actor_12/03-01-06-01-02-01-12.wav", Some(("fear", "12"))),
            ("AudioData/JK/sa07.wav", Some(("sadness", "jk"))),
            ("DC_su15.wav", Some(("surprise", "dc"))),
            ("f2/rab-f2-b1.wav", Some(("anger", "f2"))),
            ("03-01-01-01-03-03-34.wav", None),
            ("pupils/a01.wav", None),
            ("señal.wav", None),
        ] {
            assert_eq!(
                parse(Path::new(name)),
                expected.map(|(emotion, speaker)| (emotion, speaker.to_owned())),
                "{name}"
            );
        }
    }
}
