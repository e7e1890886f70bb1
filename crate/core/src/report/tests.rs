use super::usual::Zone;
use super::*;
use crate::test_signals::readings;
use crate::{Heard, Reading, Talk, Voice};

/// Seconds, and how they are spoken: syllables a second, semitones and decibels. `None` is silence.
type Part = (u32, Option<(f32, f32, f32)>);

const PLAIN: Option<(f32, f32, f32)> = Some((4.8, 2.2, -30.0));

fn spoken(parts: &[Part]) -> impl Iterator<Item = Reading> {
    let manners = parts.iter().flat_map(|&(seconds, manner)| vec![manner; 4 * seconds as usize]);
    manners.zip(0..).map(|(manner, index)| {
        let (start_s, end_s) = (f64::from(index) / 4.0, f64::from(index + 1) / 4.0);
        let silence = Reading { start_s, end_s, heard: Heard::Silence, ..Reading::default() };
        let Some((pace, variation, level_db)) = manner else { return silence };
        let piece = Talk { start_s, end_s, syllables: pace / 4.0, level_db, pitches_hz: vec![200] };
        let voice =
            Voice { pitch_hz: Some(200.0), pitch_variation: Some(variation), ..Voice::default() };
        Reading { heard: Heard::Voice, voice, talk: vec![piece], ..silence }
    })
}

fn log_of(readings: impl IntoIterator<Item = Reading>) -> Log {
    let mut log = Log::default();
    readings.into_iter().for_each(|reading| log.add(reading));
    log
}

/// Its minutes begin off the clock's, and two of the odd ones border on silence.
fn lesson() -> Log {
    log_of(spoken(&[
        (20, None),
        (70, PLAIN),
        (60, Some((2.0, 2.2, -30.0))),
        (60, None),
        (60, Some((4.8, 0.3, -30.0))),
        (60, Some((8.0, 2.2, -18.0))),
        (2, None),
        (8, PLAIN),
        (4, None),
        (6, PLAIN),
        (60, Some((4.8, 5.0, -30.0))),
        (5, None),
    ]))
}

#[test]
fn each_odd_minute_is_found_in_its_place() {
    let findings = Findings::of(&lesson());
    let places = |extremes: Option<Extremes>| {
        let Extremes { lowest, highest, typical } = extremes.unwrap();
        assert_eq!(typical.rated.zone, Zone::Usual);
        [lowest, highest].map(|minute| (minute.start, minute.rated.zone))
    };
    assert_eq!(places(findings.pace_minutes), [(90.0, Zone::Low), (270.0, Zone::High)]);
    assert_eq!(places(findings.liveliness_minutes), [(210.0, Zone::Low), (350.0, Zone::High)]);
}

#[test]
fn a_minute_begins_with_talk() {
    let parts = [(90, PLAIN), (60, None), (20, Some((8.0, 2.2, -30.0))), (90, PLAIN)];
    let findings = Findings::of(&log_of(spoken(&parts)));
    assert_eq!(findings.pace_minutes.unwrap().highest.start, 150.0);
}

#[test]
fn only_a_pause_of_three_seconds_breaks_the_talk() {
    let findings = Findings::of(&lesson());
    let span = |start, end| Span { start, end };
    assert_eq!(findings.pauses.longest, [span(150.0, 210.0), span(340.0, 344.0)]);
    assert_eq!(findings.longest_talk, Some(span(20.0, 150.0)));
    assert_eq!(findings.talk_seconds, 415.0 - 20.0 - 60.0 - 4.0 - 5.0);
    assert_eq!((findings.opening, findings.closing), (Some(span(0.0, 20.0)), None));
}

/// Between two times of talk at -30 dB, a second for each letter: quiet, a fan, a sound that rose out
/// of the background, a faint one, or a steady din. Gives the lengths of the pauses and the other sounds.
fn gap_of(letters: &str, room_db: f32) -> [Vec<f64>; 2] {
    let parts = [(10, PLAIN), (1, None), (9, PLAIN), (letters.len() as u32, None), (10, PLAIN)];
    let findings = Findings::of(&log_of(spoken(&parts).map(|mut reading| {
        let second = (reading.start_s as usize).checked_sub(20);
        let (heard, level_db, reach_s) = match second.and_then(|at| letters.chars().nth(at)) {
            _ if reading.is_speech() => (Heard::Voice, -30.0, 0.0),
            Some('f') => (Heard::Noise, room_db + 2.0, 0.0),
            Some('S') => (Heard::Noise, -40.0, 1.0),
            Some('s') => (Heard::Voice, -65.0, 1.0),
            Some('D') => (Heard::Noise, -35.0, 0.0),
            _ => (Heard::Silence, room_db, 0.0),
        };
        (reading.heard, reading.voice.level_db) = (heard, level_db);
        reading.start_s -= reach_s;
        reading
    })));
    assert_eq!(findings.talk_seconds, 30.0);
    [findings.pauses, findings.other_sound]
        .map(|episodes| episodes.longest.iter().map(|span| span.seconds().round()).collect())
}

#[test]
fn a_pause_is_quiet_and_any_other_gap_is_unclear_sound() {
    let cases: [(&str, f32, &[f64], &[f64]); 8] = [
        ("........", -70.0, &[8.0], &[]),
        ("ffffffff", -44.0, &[8.0], &[]),
        ("ssssssss", -80.0, &[8.0], &[]),
        ("...S....", -70.0, &[8.0], &[]),
        ("SS.SS..SS", -70.0, &[], &[9.0]),
        ("SSSSSSSS", -44.0, &[], &[8.0]),
        ("DDDDDDDD", -70.0, &[], &[8.0]),
        (".....SSSSSS....", -70.0, &[5.0, 4.0], &[6.0]),
    ];
    for (letters, room_db, pauses, sounds) in cases {
        assert_eq!(gap_of(letters, room_db), [pauses, sounds], "{letters}");
    }
}

#[test]
fn nothing_is_found_that_was_not_measured() {
    for parts in [&[][..], &[(200, None)]] {
        let none = Findings::of(&log_of(spoken(parts)));
        assert!(none.talk.is_none() && none.pace.is_none() && none.longest_talk.is_none());
        assert!(none.opening.is_none() && none.pauses.count == 0 && none.pace_minutes.is_none());
    }
    let unheard = spoken(&[(5, PLAIN), (20, None), (5, PLAIN)]).filter(Reading::is_speech);
    let unheard = Findings::of(&log_of(unheard));
    assert_eq!((unheard.pauses.count + unheard.other_sound.count, unheard.talk_seconds), (0, 10.0));
    let short = Findings::of(&log_of(spoken(&[(50, PLAIN), (50, Some((2.0, 0.3, -30.0)))])));
    assert!(short.pace.is_some() && short.pace_minutes.is_none());
}

#[test]
fn an_emotion_needs_four_confident_readings_and_neutral_is_none() {
    let emotions = |letters| Findings::of(&log_of(readings(letters))).emotions;
    assert!(emotions("NNNN????????AAA????????????A").is_empty());
    let heard = emotions("..AAA?A............AAAA");
    let (label, episodes) = &heard[0];
    assert_eq!((heard.len(), label.as_str(), episodes.count), (1, "anger", 2));
    assert_eq!(episodes.longest[0], Span { start: 0.5, end: 1.75 });
}

#[test]
fn lanes_follow_the_talk_and_keep_their_shape_when_panned() {
    let log = lesson();
    let whole = Lanes::of(&log, -5.0..1e9, 100);
    assert!((80..=100).contains(&whole.pace.len()), "{}", whole.pace.len());
    let at = |seconds: f64| (seconds / whole.step) as usize;
    assert_eq!((whole.speech[at(120.0)], whole.pace[at(120.0)]), (1.0, Some(2.0)));
    assert_eq!((whole.speech[at(180.0)], whole.pitch[at(180.0)]), (0.0, None));
    let louder = whole.loudness[at(300.0)].unwrap() - whole.loudness[at(50.0)].unwrap();
    assert!((louder - 12.0).abs() < 0.01 && whole.arousal.iter().all(Option::is_none));

    let [first, panned] = [80.0, 81.3].map(|start| Lanes::of(&log, start..start + 20.0, 20));
    assert_eq!(first.pace[1..], panned.pace[..19]);
    let murmur = spoken(&[(9, PLAIN)]).map(|reading| Reading { talk: Vec::new(), ..reading });
    let murmur = Lanes::of(&log_of(murmur), 0.0..9.0, 9);
    assert_eq!((murmur.speech[4], murmur.noise[4], murmur.pitch[4]), (0.0, 1.0, None));
    assert!(Lanes::of(&Log::default(), 0.0..f64::NAN, 0).speech.is_empty());
}

#[test]
fn the_gauges_follow_a_voice_whatever_the_gain_and_let_go_after_a_pause() {
    for gain_db in [0.0, -25.0] {
        let zones = |last: Part| {
            let mut gauges = Gauges::default();
            let parts = [(60, PLAIN), last]
                .map(|(seconds, manner)| (seconds, manner.map(|(a, b, db)| (a, b, db + gain_db))));
            let needles = spoken(&parts).map(|reading| gauges.next(reading)).last().unwrap();
            [needles.pace, needles.loudness, needles.liveliness].map(|rated| Some(rated?.zone))
        };
        assert_eq!(zones((4, Some((2.0, 0.3, -40.0)))), [Some(Zone::Low); 3]);
        assert_eq!(zones((4, Some((8.0, 5.0, -20.0)))), [Some(Zone::High); 3]);
        assert_eq!((zones((2, None)), zones((6, None))), ([Some(Zone::Usual); 3], [None; 3]));
    }
}
