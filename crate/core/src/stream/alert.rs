//! The distress alert: confident readings of anger, fear or sadness that persist.

use crate::Reading;
use crate::reading::{READING_S, is_distress};
use serde::Deserialize;
use std::collections::VecDeque;

/// How far back readings count.
const SPAN_S: f64 = 10.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sensitivity {
    Low,
    #[default]
    Medium,
    High,
}

impl Sensitivity {
    /// The distress, within ten seconds, that raises an alert. docs/alert.md says how they were set.
    pub fn seconds(self) -> f64 {
        match self {
            Self::Low => 3.0,
            Self::Medium => 1.0,
            Self::High => 0.5,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Alerts {
    pub distress_s: f64,
    /// After an alert there is no other for this long.
    pub quiet_s: f64,
}

impl Default for Alerts {
    fn default() -> Self {
        Self { distress_s: Sensitivity::default().seconds(), quiet_s: 60.0 }
    }
}

#[derive(Default)]
pub struct Alerter {
    alerts: Alerts,
    /// The ends of the readings that count.
    distressed_s: VecDeque<f64>,
    last_alert_s: Option<f64>,
}

impl Alerter {
    pub fn with(self, alerts: Alerts) -> Self {
        Self { alerts, ..self }
    }

    /// Whether this reading raises an alert.
    pub fn next(&mut self, reading: &Reading) -> bool {
        let now_s = reading.end_s;
        if !reading.verdict().is_some_and(|own| own.confident && is_distress(own.fused.emotion())) {
            return false;
        }
        self.distressed_s.retain(|&end_s| end_s > now_s - SPAN_S);
        self.distressed_s.push_back(now_s);
        let raises = self.distressed_s.len() as f64 * READING_S >= self.alerts.distress_s
            && self.last_alert_s.is_none_or(|last_s| now_s - last_s >= self.alerts.quiet_s);
        if raises {
            self.last_alert_s = Some(now_s);
            self.distressed_s.clear();
        }
        raises
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_signals::readings;

    #[test]
    fn it_takes_persistent_confident_distress_and_then_keeps_quiet() {
        let seldom = format!("AAA{}", ".".repeat(40)).repeat(5);
        for (heard, times_s) in [
            ("A.A?ANA", &[1.75][..]),
            ("AAA????????NNNNNNNN~~~~", &[]),
            (&seldom, &[]),
            (&"A".repeat(50), &[1.0, 6.0, 11.0]),
        ] {
            let mut alerter = Alerter::default().with(Alerts { distress_s: 1.0, quiet_s: 5.0 });
            let raised = readings(heard).into_iter().filter(|reading| alerter.next(reading));
            assert_eq!(raised.map(|reading| reading.end_s).collect::<Vec<_>>(), times_s, "{heard}");
        }
    }
}
