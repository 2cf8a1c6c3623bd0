//! Summaries of samples.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    pub count: usize,
    pub min: f64,
    pub q1: f64,
    pub median: f64,
    pub q3: f64,
    pub p95: f64,
    pub max: f64,
}

impl Summary {
    /// Quantiles interpolate between neighbouring samples. `None` when there are no samples.
    pub fn of(samples: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut sorted: Vec<f64> = samples.into_iter().collect();
        sorted.sort_by(f64::total_cmp);
        let last = sorted.len().checked_sub(1)?;
        let quantile = |share: f64| {
            let position = share * last as f64;
            let (below, above) = (sorted[position as usize], sorted[position.ceil() as usize]);
            below + (above - below) * position.fract()
        };
        Some(Self {
            count: sorted.len(),
            min: sorted[0],
            q1: quantile(0.25),
            median: quantile(0.5),
            q3: quantile(0.75),
            p95: quantile(0.95),
            max: sorted[last],
        })
    }
}

pub fn median(samples: impl IntoIterator<Item = f64>) -> Option<f64> {
    Summary::of(samples).map(|all| all.median)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_interpolate_between_unsorted_samples() {
        let summary = Summary::of([40.0, 10.0, 30.0, 20.0]).unwrap();
        assert_eq!((summary.min, summary.q1, summary.median), (10.0, 17.5, 25.0));
        assert_eq!((summary.q3, (summary.p95 * 10.0).round(), summary.max), (32.5, 385.0, 40.0));
        assert_eq!(Summary::of([]), None);
        assert_eq!(Summary::of([7.0]).unwrap().p95, 7.0);
    }
}
