// The ways to make a case smaller. They know only punctuation: whether what is
// left makes sense is for the trial to say.

#pragma once

#include "reduce/Case.h"

namespace mirfix {

// Around the bodies.
void cutOptions(const Outline &Case, CutList &Cuts);
void cutFunctions(const Outline &Case, CutList &Cuts);
void cutKeys(const Outline &Case, CutList &Cuts);
void cutFields(const Outline &Case, CutList &Cuts);

// The IR section, and what ties the code to it.
void cutIRNames(const Outline &Case, CutList &Cuts);
void moveAttributesToOptions(const Outline &Case, CutList &Cuts);
void cutIRSection(const Outline &Case, CutList &Cuts);
void cutIRBodies(const Outline &Case, CutList &Cuts);
void cutUnusedIR(const Outline &Case, CutList &Cuts);
void cutIRDetails(const Outline &Case, CutList &Cuts);

// Blocks.
void cutBlocks(const Outline &Case, CutList &Cuts);
void bypassBlocks(const Outline &Case, CutList &Cuts);
void mergeBlocks(const Outline &Case, CutList &Cuts);
void cutEdges(const Outline &Case, CutList &Cuts);
void renumberBlocks(const Outline &Case, CutList &Cuts);

// Instructions and lists.
void cutAnnotations(const Outline &Case, CutList &Cuts);
void cutStatements(const Outline &Case, CutList &Cuts);
void cutProducers(const Outline &Case, CutList &Cuts);
void cutLiveIns(const Outline &Case, CutList &Cuts);
void cutOperands(const Outline &Case, CutList &Cuts);
void cutFlags(const Outline &Case, CutList &Cuts);

/// Those that make each later trial cheaper come first.
inline constexpr CutFinder AllCuts[] = {
    cutFunctions,  cutAnnotations, cutIRNames, moveAttributesToOptions,
    cutOptions,    cutKeys,        cutFields,  cutIRSection,
    cutIRBodies,   cutUnusedIR,    cutBlocks,  cutStatements,
    bypassBlocks,  mergeBlocks,    cutEdges,   cutProducers,
    cutLiveIns,    cutOperands,    cutFlags,   cutIRDetails,
    renumberBlocks};

} // namespace mirfix
