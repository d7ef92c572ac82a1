// The ways to make a case smaller. They know only punctuation: whether what is
// left makes sense is for the trial to say.

#pragma once

#include "reduce/Search.h"

namespace mirfix {

// Around the bodies.
std::vector<Cut> cutOptions(StringRef Case);
std::vector<Cut> cutFunctions(StringRef Case);
std::vector<Cut> cutKeys(StringRef Case);
std::vector<Cut> cutFields(StringRef Case);

// The IR section, and what ties the code to it.
std::vector<Cut> cutIRNames(StringRef Case);
std::vector<Cut> moveAttributesToOptions(StringRef Case);
std::vector<Cut> cutIRSection(StringRef Case);
std::vector<Cut> cutIRBodies(StringRef Case);
std::vector<Cut> cutUnusedIR(StringRef Case);
std::vector<Cut> cutIRDetails(StringRef Case);

// Blocks.
std::vector<Cut> cutBlocks(StringRef Case);
std::vector<Cut> bypassBlocks(StringRef Case);
std::vector<Cut> mergeBlocks(StringRef Case);
std::vector<Cut> cutEdges(StringRef Case);
std::vector<Cut> renumberBlocks(StringRef Case);

// Instructions and lists.
std::vector<Cut> cutAnnotations(StringRef Case);
std::vector<Cut> cutStatements(StringRef Case);
std::vector<Cut> cutProducers(StringRef Case);
std::vector<Cut> cutLiveIns(StringRef Case);
std::vector<Cut> cutOperands(StringRef Case);
std::vector<Cut> cutFlags(StringRef Case);

/// Those that make each later trial cheaper come first.
inline constexpr CutFinder AllCuts[] = {
    cutFunctions,  cutAnnotations, cutIRNames, moveAttributesToOptions,
    cutOptions,    cutKeys,        cutFields,  cutIRSection,
    cutIRBodies,   cutUnusedIR,    cutBlocks,  cutStatements,
    bypassBlocks,  mergeBlocks,    cutEdges,   cutProducers,
    cutLiveIns,    cutOperands,    cutFlags,   cutIRDetails,
    renumberBlocks};

} // namespace mirfix
