#include "Symbolic/State.h"

namespace weir::prover {

Cell::Cell(State &state, Origin origin, Term size)
    : state(state), origin(origin), birth(state.nextSerial()), size(size) {
  for (Slot &slot : slots) {
    slot.origin = origin;
    slot.birth = birth;
    slot.owner = this;
  }
  state.cells[origin] = this;
}

Cell::~Cell() {
  for (Cell *alias : aliases.keys())
    alias->aliases.erase(this);
  if (state.cells.lookup(origin) == this)
    state.cells.erase(origin);
}

State::State(Terms &terms) : terms(terms) {
  scopes.push_back({terms.truth(true), nextSerial(), {}});
}

Slot *State::createSlot(Origin origin, Sym value) {
  slotStore.push_back({std::move(value), origin, nextSerial()});
  return slots[origin] = &slotStore.back();
}

Slot *State::findSlot(Origin origin, std::optional<Field> field) const {
  if (!field)
    return slots.lookup(origin);
  Cell *cell = findCell(origin);
  return cell ? &cell->slots[*field] : nullptr;
}

void State::assign(Slot *slot, Sym value) {
  Sym &old = slot->value;
  if (!value.ref.cell && value.term == old.term && value.time == old.time)
    return;
  oldestAssigned = std::min(oldestAssigned, slot->birth);
  if (Scope &scope = scopes.back(); slot->birth < scope.start)
    scope.changes.try_emplace(slot, Change{old, slot->owner});
  old = std::move(value);
}

Term State::decide(Term condition) const {
  if (condition->isConstant() || getPath()->isTrue())
    return condition;
  if (Terms::entails(getPath(), condition))
    return terms.truth(true);
  return Terms::entails(getPath(), terms.negate(condition)) ? terms.truth(false)
                                                            : condition;
}

void State::openScope(Term condition) {
  scopes.push_back({terms.both(getPath(), condition), nextSerial(), {}});
}

State::Changes State::closeScope() {
  Changes changes = std::move(scopes.back().changes);
  scopes.pop_back();
  for (auto &[slot, change] : changes)
    std::swap(slot->value, change.value);
  return changes;
}

bool State::isOpen(unsigned scope) const {
  return llvm::any_of(llvm::reverse(scopes),
                      [&](const Scope &one) { return one.start == scope; });
}

bool State::isChangedBy(function_ref<void()> body) {
  unsigned start = nextSerial(), outer = std::exchange(oldestAssigned, start);
  body();
  return std::exchange(oldestAssigned, std::min(outer, oldestAssigned)) < start;
}

} // namespace weir::prover
