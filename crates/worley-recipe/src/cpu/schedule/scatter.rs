//! Schedules a scatter: its totals, its list of points, and a body for each way of visiting them.

use super::{Builder, Needed, Sequence, copy};
use crate::Error;
use crate::cpu::dependence::Dependence;
use crate::cpu::engine::{Reading, Source};
use crate::cpu::graph::{Call, Node, Ref};
use crate::cpu::kernel::Instruction;
use crate::cpu::registers::Place;
use crate::cpu::tape::{ListSteps, ScatterStep, Step};
use worley::Value;

impl Builder<'_> {
    pub(super) fn scatter(
        &mut self,
        sequence: &mut Sequence,
        (node, index): (Ref, usize),
        needed: &Needed,
    ) -> Result<(), Error> {
        let (graph, scatter) = (self.graph, &self.graph.scatters[index]);
        let Call { source: Source::Cells(settings, counts), position, seeds, .. } = &scatter.call
        else {
            unreachable!("only cells have points")
        };
        let position: Vec<_> = position.iter().map(|&at| self.column(sequence, at)).collect();
        let seeds = seeds.map(|seeds| self.column(sequence, seeds));
        let [rank, in_reach] =
            [scatter.rank, scatter.in_reach].map(|node| self.give(graph.nodes[node]));

        let (mut begin, mut end, mut totals) = (Vec::new(), Vec::new(), Vec::new());
        for number in self.totals_used((node, index), needed) {
            let ([start, next], so_far) = (scatter.totals[number], self.give(Node::SoFar(number)));
            begin.push(copy(self.place(start), so_far));
            totals.push((so_far, next));
            if let Some(total) = graph.find(Node::Total(node, number))
                && needed.contains_key(&total)
            {
                let block = self.allocate(sequence, true);
                end.push(copy(so_far, *self.places[total].insert(block)));
            }
        }
        let nexts: Vec<Ref> = totals.iter().map(|total| total.1).collect();
        let offset = |axis: usize| Node::Visited(Reading::Value(Value::Offset(axis)));
        let reads_offsets = self
            .needed(&nexts)
            .into_keys()
            .any(|node| (0..position.len()).any(|axis| graph.nodes[node] == offset(axis)));
        let offsets = reads_offsets
            .then(|| (0..position.len()).map(|axis| self.give(offset(axis))).collect());
        let of_point = self.first_to_match(&nexts, Dependence::is_on_point_alone);

        let own_point = self.give_point(&of_point);
        let own_body = self.body(&totals)?;
        let list = self.list_steps(&of_point)?;
        let shared_body = self.body(&totals)?;
        self.forget(|on| on.is_in_body);

        sequence.steps.push(Step::Scatter(Box::new(ScatterStep {
            number: self.tape.scatters,
            cells: settings.build()?.with_level(graph.level),
            counts: *counts,
            reach: scatter.reach,
            position,
            seeds,
            offsets,
            rank,
            in_reach,
            begin,
            end,
            own_body,
            own_point,
            shared_body,
            list,
        })));
        self.tape.scatters += 1;
        Ok(())
    }

    /// A strip of its own for an input of a body.
    fn give(&mut self, input: Node) -> Place {
        let place = self.allocate(&mut Sequence::for_strip(), false);
        self.places[self.graph.find(input).expect("the scatter made it")] = Some(place);
        place
    }

    /// Gives strips to what these nodes read of the point that is visited.
    fn give_point(&mut self, of_point: &[Ref]) -> Vec<(Reading, Place)> {
        self.forget(Dependence::is_on_point_alone);
        let inputs = self.needed(of_point).into_keys().map(|node| self.graph.nodes[node]);
        let readings = inputs.filter_map(|input| match input {
            Node::Visited(reading) => Some(reading),
            _ => None,
        });
        let readings: Vec<Reading> = readings.collect();
        readings.into_iter().map(|reading| (reading, self.give(Node::Visited(reading)))).collect()
    }

    fn forget(&mut self, which: fn(Dependence) -> bool) {
        let places = self.places.iter_mut().zip(&self.dependence);
        places.filter(|(_, on)| which(**on)).for_each(|(place, _)| *place = None);
    }

    /// The steps that update each total's strip to the node beside it.
    fn body(&mut self, totals: &[(Place, Ref)]) -> Result<Vec<Step>, Error> {
        let mut sequence = Sequence::for_strip();
        let updates = totals.iter().map(|&(so_far, next)| match self.graph.nodes[next] {
            Node::Kernel(kernel, operands) => (kernel, operands, so_far),
            _ => unreachable!("a kernel updates each total"),
        });
        // They write in place, so they wait until nothing else reads the old values.
        let updates: Vec<_> = updates.collect();
        let operands: Vec<Ref> = updates.iter().flat_map(|update| update.1).collect();
        let given: Vec<_> = self.places.iter().map(Option::is_some).collect();
        self.schedule(&mut sequence, &operands)?;
        for (kernel, operands, result) in updates {
            let operands = operands.map(|operand| self.place(operand));
            sequence.push(Instruction { kernel, operands, result });
        }
        operands.iter().filter(|&&node| !given[node]).for_each(|&node| self.places[node] = None);
        Ok(sequence.steps)
    }

    /// Computes these nodes for a list of points, and then lets scalars stand for them.
    fn list_steps(&mut self, of_point: &[Ref]) -> Result<ListSteps, Error> {
        let (inputs, mut sequence) = (self.give_point(of_point), Sequence::for_strip());
        self.schedule(&mut sequence, of_point)?;
        let results = of_point.iter().map(|&node| {
            let (strip, scalar) = (self.place(node), self.new_scalar(0.0));
            self.places[node] = Some(Place::Scalar(scalar));
            (strip, scalar)
        });
        Ok(ListSteps { inputs, results: results.collect(), steps: sequence.steps })
    }
}
