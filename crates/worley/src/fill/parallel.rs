//! Filling on all of rayon's threads.

use crate::error::Error;
use crate::samples::Samples;
use crate::values::{Output, Value};
use crate::worley::Worley;

/// Work on fewer samples than this stays on one thread: waking another would cost as much.
const SMALLEST_SHARED: usize = 1 << 16;

impl Worley {
    /// [`fill`](Self::fill) on the current rayon pool, with the same results. Small calls stay on
    /// the calling thread.
    ///
    /// # Errors
    /// As [`fill`](Self::fill).
    pub fn par_fill<'a>(
        &self,
        samples: impl Into<Samples<'a>>,
        value: Value,
        out: &mut [f32],
    ) -> Result<(), Error> {
        self.par_fill_many(samples, &mut [Output::Value(value, out)])
    }

    /// [`fill_many`](Self::fill_many) on the current rayon pool, with the same results.
    ///
    /// # Errors
    /// As [`fill_many`](Self::fill_many).
    pub fn par_fill_many<'a>(
        &self,
        samples: impl Into<Samples<'a>>,
        outputs: &mut [Output],
    ) -> Result<(), Error> {
        let samples = samples.into();
        let len = self.check_outputs(&samples, outputs)?;
        if len <= SMALLEST_SHARED {
            self.fill_checked(&samples, len, outputs);
        } else {
            // Several pieces for each thread even out their speeds; more would only lose locality.
            let piece = SMALLEST_SHARED.max(len / (8 * rayon::current_num_threads()));
            self.share(&samples, len, piece, outputs);
        }
        Ok(())
    }

    fn share(&self, samples: &Samples, len: usize, piece: usize, outputs: &mut [Output]) {
        if len <= piece {
            return self.fill_checked(samples, len, outputs);
        }
        let (first, second, first_len) = samples.halves(len);
        let mut later: Vec<_> = outputs.iter_mut().map(Output::reborrow).collect();
        let mut earlier: Vec<_> =
            later.iter_mut().map(|output| output.split_off(first_len)).collect();
        rayon::join(
            || self.share(&first, first_len, piece, &mut earlier),
            || self.share(&second, len - first_len, piece, &mut later),
        );
    }
}
