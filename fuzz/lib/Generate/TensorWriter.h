// Writes programs of `stream.tensor.*` ops, as IREE's conversion leaves them.
//
// Each tensor type has one `sizeof` at the top of the function. So the size of
// a resource names its type too, and regions and blocks need know no more.

#ifndef WEIR_FUZZ_TENSORWRITER_H
#define WEIR_FUZZ_TENSORWRITER_H

#include "Generate/ProgramWriter.h"

#include <map>

namespace weir::fuzz {

class TensorWriter : public ProgramWriter {
public:
  TensorWriter(ArrayRef<uint8_t> bytes, Profile profile);
  std::string write() override;

private:
  struct Dim {
    /// The extent, or the least that a dynamic one can be.
    unsigned least;
    /// The value of a dynamic extent.
    StringRef name;
  };
  struct Shape {
    SmallVector<Dim, 3> dims;
    StringRef element;

    bool isStatic() const;
    unsigned countLeastElements() const;
    /// With the values of its dynamic extents.
    std::string getType() const;
  };
  struct Box {
    std::string starts, lengths;
    Shape shape;
  };

  // TensorWriter.cpp
  std::string getResourceType() const override { return "!stream.resource<*>"; }
  std::string getSize(const Shape &shape);
  std::string getTensor(const std::string &size,
                        StringRef lifetime = "*") const;
  std::string getTiedTensor(const Resource &target) const;
  Shape withRows(Dim rows) const;
  std::string pickSize() override;
  Box pickBox(const Shape &shape);
  std::string pickIndices(const Shape &shape);
  std::string pickElement(StringRef type);
  std::string emitMove(StringRef op, const std::string &name,
                       const std::string &size, StringRef from, StringRef to);
  std::string emitExport(const std::string &name, const Resource &resource);
  void writeArguments();
  std::string writeResults();
  std::string getDeclarations();
  void writeStep() override;

  // TensorWork.cpp
  Resource &emitDispatch(const std::string &size,
                         Resource *tied = nullptr) override;
  Resource &emitEmpty(const std::string &size);
  Resource &emitUpdate(Resource &target, const std::string &starts,
                       Resource &update);
  void writeSplat() override;
  void writeConstant();
  void writeTensorClone();
  void writeTensorSlice();
  void writeTensorFill();
  void writeTensorUpdate();
  void writeConcatenation();
  void writeTwoTensors();
  void writeTensorTransfer();
  void writeTensorBarrier();
  void writeElementLoad();
  void writeElementStore();
  void writeTrace();
  void writeTensorGlobal();
  void writeTensorCall();
  void writeTensorParameter();

  /// Most tensors differ from `common` only in their first extent, so that they
  /// fit into each other. `fixed` is static, for globals and callees.
  Shape common, fixed;
  /// IREE lowers fills of several axes and parameter ops wrongly. So few of
  /// its programs have them, or else its later passes would get little but
  /// programs that are not defined.
  bool hasFragileOps = true;
  /// By the name of their size.
  std::map<std::string, Shape> shapes;
  std::string sizeLines;
};

} // namespace weir::fuzz

#endif // WEIR_FUZZ_TENSORWRITER_H
