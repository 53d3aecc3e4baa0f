//! From recipes and their plan to a program.

use alloc::vec;
use alloc::vec::Vec;

use super::recipe::{Recipe, View, element_type, scale};
use super::writer::{INPUTS, LAYERS, OUTPUTS, STEPS, Writer, tags};
use super::{Forms, Options};
use crate::Word;
use crate::graph::LayerKind;
use crate::program::format::{NONE, header, operand};
use crate::program::{ElementType, Kind};
use crate::stream::Streamed;
use crate::tflite::{Inputs, Model, Network};

pub(super) struct Emitter<'a> {
    pub model: &'a Model<'a>,
    pub network: &'a Network,
    pub plan: &'a Streamed<'a, u32, Vec<Word>>,
}

impl Emitter<'_> {
    /// `forms` has an entry for each layer of the graph.
    pub fn program(&self, forms: &[Forms], options: &Options) -> Vec<u8> {
        let mut recipes: Vec<&Recipe> = forms.iter().map(|forms| &forms.streamed).collect();
        let mut gathers = vec![NONE; forms.len()];
        for step in self.plan {
            if step.kind() == LayerKind::Whole {
                recipes[step.layer()] = &forms[step.layer()].whole;
            }
            if let Some(room) = step.rows(0).and_then(|rows| rows.gather_to()) {
                gathers[step.layer()] = (room.start - step.scratch().start) as usize;
            }
        }
        let mut firsts = vec![0];
        for recipe in &recipes {
            firsts.push(firsts[firsts.len() - 1] + recipe.images);
        }
        let mut steps = Vec::new();
        for step in self.plan {
            let (recipe, first) = (recipes[step.layer()], firsts[step.layer()]);
            // An input arrives by rows even where the plan has room for all of it at once.
            let numbers = match (step.kind(), recipe.kind) {
                (LayerKind::Whole, Kind::Rows) => 0..recipe.output.shape[0],
                _ => step.number()..step.number() + 1,
            };
            let scratch = step.scratch().start as usize;
            for layer in first..first + recipe.images {
                steps.extend(numbers.clone().map(|number| [layer, number, scratch]));
            }
        }

        let (inputs, outputs) = (&self.model.inputs, &self.model.outputs);
        let mut writer = Writer::new([
            (INPUTS, inputs.len()),
            (OUTPUTS, outputs.len()),
            (LAYERS, firsts[recipes.len()]),
            (STEPS, steps.len()),
        ]);
        writer.set(header::PEAK, self.plan.peak() as usize);
        writer.set(header::ALIGN, options.align);
        writer.set(header::PLAIN, options.plain_weights.into());
        for (table, tensors) in [(INPUTS, inputs), (OUTPUTS, outputs)] {
            let arrive = table == INPUTS && options.inputs == Inputs::Arriving;
            for (index, &tensor) in tensors.iter().enumerate() {
                let port = self.port(&mut writer, tensor, arrive);
                writer.set_entry(table, index, &port);
            }
        }
        for (at, recipe) in recipes.into_iter().enumerate() {
            for image in 0..recipe.images {
                let layer = self.layer(&mut writer, recipe, image, forms[at].origin, gathers[at]);
                writer.set_entry(LAYERS, firsts[at] + image, &layer);
            }
        }
        for (index, step) in steps.iter().enumerate() {
            writer.set_entry(STEPS, index, step);
        }
        writer.finish()
    }

    /// The offset of each row of the graph's tensor that holds one of the model's.
    fn offsets(&self, tensor: usize) -> Vec<usize> {
        let row = |row| self.plan.row(self.network.graph_tensor(tensor)?, row);
        (0..).map_while(row).map(|row| row.start as usize).collect()
    }

    /// An operand's first field.
    fn operand_tags(&self, tensor: usize, storage: u8) -> usize {
        let tensor = &self.model.tensors[tensor];
        let element = element_type(tensor).unwrap_or(ElementType::Int8);
        let [low, high, ..] = scale(tensor).map_or(0, |scale| scale.zero).to_le_bytes();
        tags([element as u8, storage, low, high])
    }

    fn port(&self, writer: &mut Writer, index: usize, arrives: bool) -> Vec<usize> {
        let (tensor, offsets) = (&self.model.tensors[index], self.offsets(index));
        let (storage, place) = match arrives {
            true => (operand::ARRIVING, 0),
            false => (operand::PACKED, offsets[0]),
        };
        let (rows, tags) = (offsets.len(), self.operand_tags(index, storage));
        let step = scale(tensor).map_or(0, |scale| scale.step.to_bits() as usize);
        let (rank, shape) = (tensor.shape.len(), writer.numbers(&tensor.shape));
        let row = tensor.elements() / rows;
        vec![tags, rows, 1, row, place, step, rank, shape]
    }

    fn operand(&self, writer: &mut Writer, view: &View, images: [usize; 2]) -> [usize; 5] {
        let (tensor, offsets) = (&self.model.tensors[view.tensor], self.offsets(view.tensor));
        let ([image, images], row_bytes) = (images, tensor.bytes() / offsets.len().max(1));
        let skipped = tensor.bytes() / images * image;
        let (storage, place) = match tensor.constant() {
            Some(bytes) => {
                let own = &bytes[skipped..][..bytes.len() / images];
                (operand::CONSTANT, writer.bytes(own))
            }
            None if offsets.is_sorted_by(|&above, &below| above + row_bytes == below) => {
                (operand::PACKED, offsets[0] + skipped)
            }
            None => (operand::SCATTERED, writer.numbers(&offsets)),
        };
        let ([rows, columns, channels], tags) =
            (view.shape, self.operand_tags(view.tensor, storage));
        [tags, rows, columns, channels, place]
    }

    fn layer(
        &self,
        writer: &mut Writer,
        recipe: &Recipe,
        image: usize,
        origin: usize,
        gather: usize,
    ) -> Vec<usize> {
        let images = [image, recipe.images];
        let mut operands = self.operand(writer, &recipe.output, images).to_vec();
        for view in &recipe.inputs {
            operands.extend(self.operand(writer, view, images));
            operands.extend(view.window.unwrap_or_default());
        }
        let ([least, greatest], filter) = (recipe.bounds.map(|n| n as u8), recipe.filter);
        let filter = [filter.size, filter.stride, filter.dilation, filter.padding];
        vec![
            tags([recipe.operator as u8, recipe.kind as u8, least, greatest]),
            origin,
            recipe.inputs.len(),
            writer.numbers(&operands),
            writer.numbers(filter.as_flattened()),
            recipe.scratch,
            gather,
            writer.bytes(&recipe.parameters),
            recipe.parameters.len(),
        ]
    }
}
