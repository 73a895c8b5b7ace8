//! The evidence for one meaning of a line, and how much each piece of it counts.
//!
//! The weights are those of a logistic regression, so their sum gives the chance that the meaning is right. The
//! test `ranker_fit::the_weights_are_the_best_fit` prints new ones, but for those of written answers.

const EXAMPLE_CONFIDENCE: f32 = 0.98;

/// What is known of one candidate. Each field is from 0 to 1 unless it says otherwise.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Signs {
    /// The model's confidence in the meaning, for the whole line.
    pub in_whole: f32,
    /// The same for the clause in which it is highest, and for the last clause.
    pub in_clause: f32,
    pub in_last_clause: f32,
    /// The same for the whole line, with the meaning's intent and all of that intent's themes counted as one.
    pub in_family: f32,
    /// The model's confidence that the line has no meaning at all.
    pub off_topic: f32,
    /// The line has a question in another clause than the meaning's.
    pub skips_question: bool,
    /// How unlike the meaning's examples the line is, in being a question or not.
    pub form_mismatch: f32,
    /// The line is one of the meaning's examples, which settles it.
    pub is_example: bool,
    /// The line is the first of a conversation, and so leans on nothing.
    pub is_opening: bool,
    /// The model's confidence that another clause has a meaning that is no aside.
    pub other_clause: f32,
    pub length: f32,
    pub is_aside: bool,
    pub is_broad: bool,
    pub is_theme: bool,
    /// For a rude meaning, how civil the line feels, and for any other how rude.
    pub mood_mismatch: f32,
    pub names_its_topic: bool,
    pub lacks_its_topic: bool,
    pub is_expected: bool,
    pub is_last_meaning: bool,
    /// The line is a correction, and the player's last line might have meant this.
    pub was_meant: bool,
    /// The line is a correction, and this is the meaning of the words after "i meant".
    pub is_corrected_to: bool,
    /// The meaning is a written answer, or has one for a rival.
    pub written: WrittenSigns,
    pub has_rival: bool,
    pub rival_overlap: f32,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct WrittenSigns {
    pub is_written: bool,
    /// The log odds that the line asks for this answer, by its words alone.
    pub fit: f32,
    /// The line says "you", and the written question does not.
    pub is_personal: bool,
    /// For a line that is no question, the share of the entry's wordings that are.
    pub statement: f32,
    /// One word is all that ties the line to the written question.
    pub is_thin: bool,
    /// The model's confidence in a meaning of its own, other than the general one that this answer is a case of.
    pub model_rival: f32,
}

/// A name, a weight and a value.
type Term = (&'static str, f32, f32);

impl Signs {
    /// Adds the odds that the line is a fragment that stands for the meaning.
    pub fn inherit(&mut self, odds: f32) {
        self.in_whole = (self.in_whole + odds).min(1.0);
        self.in_last_clause = self.in_last_clause.max(odds);
        (self.form_mismatch, self.off_topic) = (0.0, 0.0);
    }

    pub fn confidence(&self) -> f32 {
        if self.is_example {
            return EXAMPLE_CONFIDENCE;
        }
        let sum: f32 = self
            .terms()
            .iter()
            .map(|(_, weight, value)| weight * value)
            .sum();
        1.0 / (1.0 + libm::expf(-sum))
    }

    #[inline]
    pub fn terms(&self) -> [Term; 33] {
        let written = &self.written;
        let is_learnt = f32::from(!written.is_written);
        let best = self.in_whole.max(self.in_clause);
        [
            ("learnt", -1.06, is_learnt),
            ("whole_odds", 0.29, is_learnt * log_odds(self.in_whole)),
            ("best_odds", 0.31, is_learnt * log_odds(best)),
            ("best", 0.57, best),
            ("kin", 1.52, (self.in_family - best).max(0.0)),
            ("last_clause", 0.16, self.in_last_clause),
            ("skips_question", -1.05, self.skips_question.into()),
            ("form_mismatch", -0.43, self.form_mismatch),
            ("opening", -0.26, self.is_opening.into()),
            ("opening_best", 0.84, f32::from(self.is_opening) * best),
            (
                "gives_way",
                -1.10,
                f32::from(self.is_aside) * self.other_clause,
            ),
            ("other_clause", -0.39, self.other_clause),
            ("length", 0.97, self.length),
            ("long_aside", -2.18, f32::from(self.is_aside) * self.length),
            ("aside", 0.92, self.is_aside.into()),
            ("broad", 0.09, self.is_broad.into()),
            ("theme", 0.12, self.is_theme.into()),
            ("mood_mismatch", 0.77, self.mood_mismatch),
            ("names_topic", 0.18, self.names_its_topic.into()),
            ("lacks_topic", 0.05, self.lacks_its_topic.into()),
            ("expected", 0.71, self.is_expected.into()),
            (
                "last_meaning",
                2.04,
                f32::from(self.is_last_meaning)
                    * (1.0 - self.off_topic)
                    * (1.0 - self.form_mismatch),
            ),
            ("was_meant", 1.76, self.was_meant.into()),
            ("corrected_to", -0.91, self.is_corrected_to.into()),
            ("any_overlap", 0.08, self.has_rival.into()),
            ("rival_overlap", -1.96, self.rival_overlap),
            ("written", -0.15, written.is_written.into()),
            ("fit", 1.0, written.fit),
            (
                "personal_rival",
                -1.39,
                f32::from(written.is_personal) * written.model_rival,
            ),
            ("statement", -1.00, written.statement),
            (
                "statement_rival",
                -1.00,
                written.statement * written.model_rival,
            ),
            (
                "thin_rival",
                -0.40,
                f32::from(written.is_thin) * written.model_rival,
            ),
            ("model_rival", -0.40, written.model_rival),
        ]
    }
}

fn log_odds(chance: f32) -> f32 {
    let chance = chance.clamp(0.002, 0.998);
    libm::logf(chance / (1.0 - chance))
}
