//! The playhead.

pub const SPEEDS: [f64; 8] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];

pub struct Transport {
    pub tick: usize,
    pub playing: bool,
    pub looping: bool,
    /// Whether it keeps to the newest frame of a running game.
    pub is_live: bool,
    pub speed: f64,
    /// The first and last tick to play, unless it is the whole take.
    pub range: Option<(usize, usize)>,
    /// The part of a tick that has passed since the playhead last moved.
    owed: f64,
}

impl Transport {
    /// Paused at `tick` if there is one, and otherwise playing from the start.
    pub fn new(tick: Option<usize>) -> Self {
        Self {
            tick: tick.unwrap_or(0),
            playing: tick.is_none(),
            looping: true,
            is_live: false,
            speed: 1.0,
            range: None,
            owed: 0.0,
        }
    }

    /// Goes some places up or down [`SPEEDS`].
    pub fn change_speed(&mut self, places: isize) {
        let place = SPEEDS.iter().position(|&speed| speed == self.speed).unwrap_or(0);
        self.speed = SPEEDS[place.saturating_add_signed(places).min(SPEEDS.len() - 1)];
    }

    /// How many whole ticks `seconds` of real time are worth.
    pub fn ticks_due(&mut self, seconds: f64, tick_rate: u32) -> usize {
        // After a stall, carry on from where it was instead of racing to catch up.
        self.owed += seconds.min(0.25) * self.speed * f64::from(tick_rate);
        let whole = self.owed.floor();
        self.owed -= whole;
        whole as usize
    }

    /// The same, where `length` gives the seconds from each tick to the next.
    pub fn uneven_ticks_due(&mut self, seconds: f64, length: impl Fn(usize) -> f64) -> usize {
        let mut left = seconds.min(0.25) * self.speed + self.owed * length(self.tick);
        let mut ticks = 0;
        while left >= length(self.tick + ticks) {
            left -= length(self.tick + ticks);
            ticks += 1;
        }
        self.owed = left / length(self.tick + ticks);
        ticks
    }

    /// Plays `ticks` on, in a take that ends at `last` and is simulated up to `ready`.
    pub fn play(&mut self, ticks: usize, ready: usize, last: usize) {
        self.tick += ticks;
        let (first, last) = self.range.filter(|(_, end)| *end <= last).unwrap_or((0, last));
        if ready < last {
            self.tick = self.tick.min(ready);
        } else if self.looping {
            self.tick = first + self.tick.saturating_sub(first) % (last - first + 1);
        } else if self.tick >= last {
            (self.tick, self.playing) = (last, false);
        }
    }
}
