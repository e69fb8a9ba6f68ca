// Answers the generator's questions about one LLVM target. It decides nothing itself.
//
//   oracle TRIPLE describe      CPUs, scheduling models and opcodes, as JSON
//   oracle TRIPLE disassemble   the text of sampled encodings of every opcode, in every syntax
//   oracle TRIPLE assemble      reads batches ("CPU FEATURES COUNT", then COUNT lines); answers each line

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCParser/MCAsmParser.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/AArch64TargetParser.h"

#include <deque>
#include <iostream>
#include <random>
#include <set>
#include <unordered_map>

using namespace llvm;

namespace {

struct Backend {
  Triple triple;
  const Target &target;
  MCTargetOptions options;
  std::unique_ptr<MCRegisterInfo> registers{target.createMCRegInfo(triple)};
  std::unique_ptr<MCAsmInfo> syntax{target.createMCAsmInfo(*registers, triple, options)};
  std::unique_ptr<MCInstrInfo> opcodes{target.createMCInstrInfo()};
  std::unique_ptr<MCSubtargetInfo> everything = subtarget("generic", "+all");
  // One subtarget for each distinct scheduling model, and the CPUs that use it.
  std::vector<std::unique_ptr<MCSubtargetInfo>> models;
  std::vector<std::vector<std::string>> cpus;

  Backend(const Triple &triple, const Target &target) : triple(triple), target(target) {
    for (const SubtargetSubTypeKV &cpu : everything->getAllProcessorDescriptions()) {
      if (!cpu.SchedModel->hasInstrSchedModel())
        continue;
      auto same = [&](const auto &model) { return &model->getSchedModel() == cpu.SchedModel; };
      size_t index = find_if(models, same) - models.begin();
      if (index == models.size()) {
        models.push_back(subtarget(cpu.Key, ""));
        cpus.emplace_back();
      }
      cpus[index].push_back(cpu.Key);
    }
  }

  std::unique_ptr<MCSubtargetInfo> subtarget(StringRef cpu, StringRef features) const {
    return std::unique_ptr<MCSubtargetInfo>(target.createMCSubtargetInfo(triple, cpu, features));
  }
};

json::Value describeClass(const MCSubtargetInfo &cpu, const MCSchedClassDesc &timing) {
  if (!timing.isValid() || timing.isVariant())
    return nullptr;
  json::Array uses, writes, advances;
  for (const auto &use : make_range(cpu.getWriteProcResBegin(&timing), cpu.getWriteProcResEnd(&timing)))
    uses.push_back(json::Array{use.ProcResourceIdx - 1, use.AcquireAtCycle, use.ReleaseAtCycle});
  for (unsigned def = 0; def < timing.NumWriteLatencyEntries; ++def) {
    const MCWriteLatencyEntry *write = cpu.getWriteLatencyEntry(&timing, def);
    writes.push_back(json::Array{write->Cycles, write->WriteResourceID});
  }
  for (const auto &advance : cpu.getReadAdvanceEntries(timing))
    advances.push_back(json::Array{advance.UseIdx, advance.WriteResourceID, advance.Cycles});
  return json::Object{{"micro_ops", unsigned(timing.NumMicroOps)},
                      {"begin_group", bool(timing.BeginGroup)},
                      {"end_group", bool(timing.EndGroup)},
                      {"retire_ooo", bool(timing.RetireOOO)},
                      {"uses", std::move(uses)},
                      {"writes", std::move(writes)},
                      {"advances", std::move(advances)}};
}

json::Value describeModel(const MCSubtargetInfo &cpu, const std::vector<std::string> &names) {
  const MCSchedModel &model = cpu.getSchedModel();
  json::Array resources, classes;
  for (unsigned index = 1; index < model.getNumProcResourceKinds(); ++index) {
    const MCProcResourceDesc &resource = *model.getProcResource(index);
    std::set<unsigned> members;
    for (unsigned unit = 0; resource.SubUnitsIdxBegin && unit < resource.NumUnits; ++unit)
      members.insert(resource.SubUnitsIdxBegin[unit] - 1);
    resources.push_back(json::Object{{"name", resource.Name},
                                     {"count", resource.NumUnits},
                                     {"buffer", resource.BufferSize},
                                     {"members", json::Array(members)},
                                     {"parent", resource.SuperIdx ? json::Value(resource.SuperIdx - 1) : nullptr}});
  }
  for (unsigned index = 0; index < model.NumSchedClasses; ++index)
    classes.push_back(describeClass(cpu, *model.getSchedClassDesc(index)));
  MCExtraProcessorInfo extra = model.hasExtraProcessorInfo() ? model.getExtraProcessorInfo() : MCExtraProcessorInfo{};
  return json::Object{{"cpus", json::Array(names)},
                      {"issue_width", model.IssueWidth},
                      {"micro_op_buffer_size", model.MicroOpBufferSize},
                      {"loop_micro_op_buffer_size", model.LoopMicroOpBufferSize},
                      {"load_latency", model.LoadLatency},
                      {"mispredict_penalty", model.MispredictPenalty},
                      {"complete", model.CompleteModel},
                      {"reorder_buffer_size", extra.ReorderBufferSize},
                      {"retire_width", extra.MaxRetirePerCycle},
                      {"register_files", extra.NumRegisterFiles},
                      {"load_queue", extra.LoadQueueID},
                      {"store_queue", extra.StoreQueueID},
                      {"resources", std::move(resources)},
                      {"classes", std::move(classes)}};
}

void describe(const Backend &backend) {
  json::Array models, opcodes;
  for (size_t index = 0; index < backend.models.size(); ++index)
    models.push_back(describeModel(*backend.models[index], backend.cpus[index]));
  for (unsigned opcode = 0; opcode < backend.opcodes->getNumOpcodes(); ++opcode) {
    const MCInstrDesc &info = backend.opcodes->get(opcode);
    std::pair<const char *, bool> all[] = {
        {"load", info.mayLoad()}, {"store", info.mayStore()},   {"branch", info.isBranch()},
        {"call", info.isCall()},  {"always", info.isBarrier()}, {"side-effects", info.hasUnmodeledSideEffects()}};
    json::Array flags, variant;
    for (auto [name, set] : all)
      if (set)
        flags.push_back(name);
    for (const auto &model : backend.models)
      variant.push_back(model->getSchedModel().getSchedClassDesc(info.getSchedClass())->isVariant());
    opcodes.push_back(json::Object{{"name", backend.opcodes->getName(opcode)},
                                   {"flags", std::move(flags)},
                                   {"variant", std::move(variant)},
                                   {"pseudo", info.isPseudo()}});
  }
  json::Object otherNames;
  for (const AArch64::Alias &alias : AArch64::CpuAliases)
    if (!alias.AltName.ends_with("-latest"))
      otherNames[alias.AltName] = alias.Name;
  outs() << json::Value(json::Object{{"version", LLVM_VERSION_STRING},
                                     {"models", std::move(models)},
                                     {"opcodes", std::move(opcodes)},
                                     {"other_names", std::move(otherNames)}});
}

// Finds encodings by sweeping their upper bits, then by changing the bits and fields of each new find.
class Sampler {
  static constexpr unsigned samplesPerShape = 12;

  const Backend &backend;
  MCContext context{backend.triple, backend.syntax.get(), backend.registers.get(), backend.everything.get()};
  std::unique_ptr<MCDisassembler> disassembler{backend.target.createMCDisassembler(*backend.everything, context)};
  std::vector<std::unique_ptr<MCInstPrinter>> printers;
  std::unordered_map<std::string, unsigned> seen;
  std::deque<uint32_t> fresh;

  std::string print(MCInstPrinter &printer, const MCInst &instruction) {
    std::string text;
    raw_string_ostream stream(text);
    printer.printInst(&instruction, 0, "", *backend.everything, stream);
    return text;
  }

  void visit(uint32_t word) {
    uint8_t bytes[] = {uint8_t(word), uint8_t(word >> 8), uint8_t(word >> 16), uint8_t(word >> 24)};
    MCInst instruction;
    uint64_t size;
    if (disassembler->getInstruction(instruction, size, bytes, 0, nulls()) != MCDisassembler::Success)
      return;
    // Numbers are dropped, except from the names of system registers and operations.
    std::string text = print(*printers[0], instruction), shape = std::to_string(instruction.getOpcode());
    unsigned letters = 0;
    for (char c : StringRef(text).split("#0x").first) {
      letters = isAlpha(c) ? letters + 1 : isDigit(c) || c == '_' ? letters : 0;
      if (!isDigit(c) || (letters > 2 && !StringRef(text).contains("_C")))
        shape += c;
    }
    unsigned count = ++seen[shape];
    if (count == 1)
      fresh.push_back(word);
    // Powers of two spread the samples over all that a sweep finds.
    if (count <= samplesPerShape || isPowerOf2_32(count))
      for (auto &printer : printers)
        outs() << print(*printer, instruction) << '\n';
  }

public:
  explicit Sampler(const Backend &backend) : backend(backend) {
    for (auto [variant, aliases] : {std::pair{0, true}, {0, false}, {1, true}}) {
      printers.emplace_back(backend.target.createMCInstPrinter(backend.triple, variant, *backend.syntax,
                                                               *backend.opcodes, *backend.registers));
      if (!aliases)
        printers.back()->applyTargetSpecificCLOption("no-aliases");
    }
  }

  void run() {
    std::mt19937 random(0);
    for (unsigned draw = 0; draw < 4'000'000; ++draw)
      visit(random());
    for (uint32_t upper = 0; upper < 1 << 22; ++upper)
      for (uint32_t lower : {0u, 0x1fu, 0x3ffu, uint32_t(random() & 0x3ff)})
        visit(upper << 10 | lower);
    for (; !fresh.empty(); fresh.pop_front()) {
      uint32_t word = fresh.front();
      for (unsigned bit = 0; bit < 32; ++bit)
        visit(word ^ 1u << bit);
      for (unsigned field : {0, 5, 10, 16})
        for (uint32_t value = 0; value < 64; ++value)
          visit((word & ~(63u << field)) | value << field);
    }
  }
};

// Notes, for each line of a batch, its first instruction or error.
class Listener : public MCStreamer {
  const Backend &backend;
  const SourceMgr &sources;

public:
  std::vector<std::string> answers;

  Listener(MCContext &context, const Backend &backend, const SourceMgr &sources, size_t lines)
      : MCStreamer(context), backend(backend), sources(sources), answers(lines) {}

  bool emitSymbolAttribute(MCSymbol *, MCSymbolAttr) override { return true; }
  void emitCommonSymbol(MCSymbol *, uint64_t, Align) override {}

  // Fields: opcode; writes; reads, each at LLVM's use index; class in each model; whether it names a symbol.
  void emitInstruction(const MCInst &instruction, const MCSubtargetInfo &) override {
    std::string &answer = answers.at(sources.FindLineNumber(instruction.getLoc()) - 1);
    if (!answer.empty())
      return;
    const MCInstrDesc &info = backend.opcodes->get(instruction.getOpcode());
    raw_string_ostream out(answer);
    auto list = [&](unsigned first, unsigned end, ArrayRef<MCPhysReg> implicit) {
      for (unsigned index = first; index < end; ++index) {
        bool isRegister = index < instruction.getNumOperands() && instruction.getOperand(index).isReg();
        out << (isRegister ? backend.registers->getName(instruction.getOperand(index).getReg()) : "-") << ' ';
      }
      for (MCPhysReg name : implicit)
        out << backend.registers->getName(name) << ' ';
      out << '\t';
    };
    out << instruction.getOpcode() << '\t';
    list(0, info.getNumDefs(), info.implicit_defs());
    list(info.getNumDefs(), info.getNumOperands(), info.implicit_uses());
    for (const auto &cpu : backend.models) {
      const MCSchedModel &model = cpu->getSchedModel();
      unsigned timing = info.getSchedClass();
      while (timing && model.getSchedClassDesc(timing)->isVariant())
        timing = cpu->resolveVariantSchedClass(timing, &instruction, backend.opcodes.get(), model.getProcessorID());
      out << timing << ' ';
    }
    out << '\t' << any_of(instruction, [](const MCOperand &operand) { return operand.isExpr(); });
  }

  void complain(const SMDiagnostic &diagnostic) {
    size_t line = diagnostic.getLineNo() - 1;
    if (diagnostic.getKind() == SourceMgr::DK_Error && line < answers.size() && answers[line].empty())
      answers[line] = "!" + diagnostic.getMessage().split('\n').first.str();
  }
};

void assemble(const Backend &backend, const MCSubtargetInfo &cpu, const std::string &text, size_t lines) {
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text), SMLoc());
  MCContext context(backend.triple, backend.syntax.get(), backend.registers.get(), &cpu, &sources);
  std::unique_ptr<MCObjectFileInfo> object(backend.target.createMCObjectFileInfo(context, false));
  context.setObjectFileInfo(object.get());
  Listener listener(context, backend, sources, lines);
  sources.setDiagHandler([](const SMDiagnostic &error, void *to) { static_cast<Listener *>(to)->complain(error); },
                         &listener);
  context.setDiagnosticHandler([&](const SMDiagnostic &error, auto &&...) { listener.complain(error); });
  backend.target.createNullTargetStreamer(listener);
  std::unique_ptr<MCAsmParser> parser(createMCAsmParser(sources, context, listener, *backend.syntax));
  std::unique_ptr<MCTargetAsmParser> targetParser(
      backend.target.createMCAsmParser(cpu, *parser, *backend.opcodes, backend.options));
  parser->setTargetParser(*targetParser);
  parser->Run(false, true);
  for (const std::string &answer : listener.answers)
    outs() << (answer.empty() ? "!no instruction" : answer) << '\n';
  outs().flush();
}

void serve(const Backend &backend) {
  std::ios::sync_with_stdio(false);
  std::string cpu, features, line;
  for (size_t count; std::cin >> cpu >> features >> count && std::getline(std::cin, line);) {
    std::string text;
    for (size_t read = 0; read < count && std::getline(std::cin, line); ++read)
      text += line + '\n';
    assemble(backend, *backend.subtarget(cpu, features), text, count);
  }
}

} // namespace

int main(int argc, char **argv) {
  InitializeAllTargetInfos();
  InitializeAllTargetMCs();
  InitializeAllAsmParsers();
  InitializeAllDisassemblers();
  std::string error = "usage: oracle TRIPLE describe|disassemble|assemble";
  const Target *target = argc == 3 ? TargetRegistry::lookupTarget(Triple(argv[1]), error) : nullptr;
  if (!target) {
    errs() << error << '\n';
    return 2;
  }
  Backend backend(Triple(argv[1]), *target);
  StringRef mode = argv[2];
  if (mode == "describe")
    describe(backend);
  else if (mode == "disassemble")
    Sampler(backend).run();
  else
    serve(backend);
}
