//! A fastText-style text classifier: tokens in, label out.
//!
//! Words, word pairs and 3-4 letter n-grams are hashed into 65,536 rows of 64 numbers. A linear layer maps
//! the weighted sum of a text's rows to a score for each label. Training is seeded, and gives the same
//! weights on every machine and instruction set.
//!
//! ```
//! use botchat_model::{Example, Model, Scratch, Training};
//!
//! let examples = [Example::new("greet", "hello there"), Example::new("farewell", "see you later")];
//! let model = Model::train(&examples, &Training::default(), &mut |_, _| {})?;
//! let prediction = model.predict(["hello"], &mut Scratch::default());
//! assert_eq!(model.labels()[prediction.label], "greet");
//! # Ok::<(), botchat_model::TrainError>(())
//! ```

mod balance;
pub mod evaluation;
mod features;
mod file;
mod kernels;
mod learner;
mod model;
mod output_layer;
mod rarity;
mod rivals;
mod rounding;
mod row_sum;
mod samples;
mod trainer;

pub use file::FileError;
pub use model::{Model, Prediction, Scratch};
pub use samples::Example;
pub use trainer::{TrainError, Training};
