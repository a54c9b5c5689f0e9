package dev.orrery.dsl.json;

import static dev.orrery.dsl.json.ObjectBuilder.list;
import static dev.orrery.dsl.json.ObjectBuilder.texts;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.tosca.ImplementationInputs;
import dev.orrery.dsl.api.tosca.ImplementationInputs.File;
import dev.orrery.dsl.api.tosca.ImplementationInputs.Output;
import dev.orrery.dsl.api.value.Value;
import java.util.LinkedHashMap;
import java.util.Map;

/** The form that {@link ImplementationInputs} have in a plan, which must not change. */
public final class ImplementationInputsCodec {
  private static final String OUTPUTS = ImplementationInputs.PREFIX + "outputs";

  private ImplementationInputsCodec() {}

  public static Map<String, Expression> write(ImplementationInputs added) {
    Map<String, Expression> inputs = new LinkedHashMap<>();
    inputs.put(
        Operation.FILES, Expression.list(added.files().stream().map(file -> write(file)).toList()));
    inputs.put(OUTPUTS, Expression.of(list(added.outputs(), output -> write(output))));
    inputs.put(ImplementationInputs.ADDRESSES, Expression.list(added.addresses()));
    return inputs;
  }

  public static ImplementationInputs read(Value.Dict inputs) {
    StoredNode all = StoredNode.of(inputs);
    return new ImplementationInputs(
        all.get(Operation.FILES).list(ImplementationInputsCodec::file),
        all.get(OUTPUTS).list(ImplementationInputsCodec::output),
        all.get(ImplementationInputs.ADDRESSES).list(each -> Expression.of(each.value())));
  }

  private static Expression write(File file) {
    Map<String, Expression> fields = new LinkedHashMap<>();
    fields.put("path", Expression.text(file.path()));
    fields.put("name", Expression.text(file.name()));
    fields.put("placeholder", Expression.text(file.placeholder()));
    file.location().ifPresent(place -> fields.put("location", place));
    if (file.remove()) {
      fields.put("remove", Expression.of(Value.of(true)));
    }
    file.checksum().ifPresent(sum -> fields.put("checksum", Expression.text(sum)));
    file.checksumAlgorithm()
        .ifPresent(name -> fields.put("checksum_algorithm", Expression.text(name)));
    return Expression.dict(fields);
  }

  /** A function may give an empty location. */
  private static File file(StoredNode file) {
    return new File(
        file.get("path").display(),
        file.get("name").display(),
        file.get("placeholder").display(),
        file.get("location").found().filter(Value::truthy).map(Expression::of),
        file.get("remove").flag(),
        file.get("checksum").found().filter(Value::truthy).map(Value::display),
        file.get("checksum_algorithm").found().filter(Value::truthy).map(Value::display));
  }

  private static Value write(Output output) {
    return new ObjectBuilder()
        .put("end", output.end())
        .put("path", texts(output.path()))
        .putText("name", output.name())
        .putUnlessEmpty("required", Value.of(output.requiredType().isPresent()))
        .putText("type", output.requiredType())
        .done();
  }

  private static Output output(StoredNode output) {
    return new Output(
        output.get("end").display(),
        output.get("path").list(StoredNode::display),
        output.get("name").optional(StoredNode::display),
        output.get("type").optional(StoredNode::display));
  }
}
