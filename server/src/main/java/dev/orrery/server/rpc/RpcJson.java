package dev.orrery.server.rpc;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import com.fasterxml.jackson.module.paramnames.ParameterNamesModule;
import dev.orrery.api.Arguments;
import dev.orrery.api.DeploymentRequest;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.audit.Moment;
import dev.orrery.api.update.UpdateSettings;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.StoredPlans;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.bundle.PluginArchive;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.rest.access.AuthenticatedUser;
import dev.orrery.rest.access.Role;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Function;

/** The facade's arguments and results as JSON. */
final class RpcJson {
  static final String PATH = "/orrery/v1/calls/";
  static final String VERSION_HEADER = "Orrery-Version";
  static final String VERSION = version();

  private static final String SENSITIVE = "orrery:sensitive";

  static final ObjectMapper MAPPER =
      new ObjectMapper(ValueJson.newFactory())
          .registerModules(
              new Jdk8Module(), new JavaTimeModule(), new ParameterNamesModule(), module())
          .addMixIn(Value.class, WithMarks.class)
          .addMixIn(Moment.class, MomentKinds.class)
          .addMixIn(Arguments.class, ByFields.class)
          .addMixIn(DeploymentRequest.class, ByFields.class)
          .addMixIn(ExecutionRequest.class, ByFields.class)
          .addMixIn(UpdateSettings.class, ByFields.class)
          .setVisibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
          .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES);

  static {
    // The overrides reach only lists that are fields, and an argument may be one itself.
    MAPPER.setDefaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL));
    for (Class<?> type : List.of(Arguments.class, List.class, Set.class)) {
      MAPPER.configOverride(type).setSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL));
    }
  }

  @JsonAutoDetect(
      fieldVisibility = JsonAutoDetect.Visibility.ANY,
      creatorVisibility = JsonAutoDetect.Visibility.ANY)
  private interface ByFields {}

  @JsonSerialize(using = ValueWriter.class)
  @JsonDeserialize(using = ValueReader.class)
  private interface WithMarks {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
  @JsonSubTypes({
    @JsonSubTypes.Type(Moment.Position.class),
    @JsonSubTypes.Type(Moment.Time.class),
    @JsonSubTypes.Type(Moment.First.class),
    @JsonSubTypes.Type(Moment.Latest.class)
  })
  private interface MomentKinds {}

  private static final JsonFactory INPUT = ValueJson.newInputFactory();

  private RpcJson() {}

  /** The server's end reads within the limits on input. */
  static Optional<RpcCall> callIn(String json) throws IOException {
    try (JsonParser parser = INPUT.createParser(json)) {
      return Optional.ofNullable(MAPPER.readValue(parser, RpcCall.class));
    }
  }

  /** So does this reader, for the values among a call's arguments. */
  static ObjectReader argumentsOf(RpcCall call) {
    return MAPPER.reader().withAttribute(RpcCall.class, call);
  }

  /** Writes results. For a viewer it masks whatever is sensitive. */
  static ObjectWriter resultsFor(AuthenticatedUser reader, Secrecy secrecy) {
    return reader.role().covers(Role.OPERATOR)
        ? MAPPER.writer()
        : MAPPER.writer().withAttribute(Secrecy.class, secrecy);
  }

  /** Overloads differ in the number of arguments that are sent. */
  static String pathOf(String name, int arguments) {
    return name + "-" + arguments;
  }

  private static SimpleModule module() {
    SimpleModule module = new SimpleModule();
    asBytes(
        module,
        Plan.class,
        (secrecy, name, plan) -> secrecy.masked(plan),
        StoredPlans::write,
        StoredPlans::readPlan);
    asBytes(
        module,
        Topology.class,
        (secrecy, name, topology) -> secrecy.masked(topology),
        StoredPlans::write,
        StoredPlans::readTopology);
    asBytes(
        module, Parameter.class, Secrecy::masked, StoredPlans::write, StoredPlans::readParameter);
    asUpload(module, Bundle.class);
    asUpload(module, PluginArchive.class);
    return module;
  }

  /** Its files travel beside the JSON. */
  private static <T> void asUpload(SimpleModule module, Class<T> type) {
    module.addSerializer(
        type,
        new JsonSerializer<>() {
          @Override
          public void serialize(T files, JsonGenerator out, SerializerProvider context)
              throws IOException {
            out.writeBoolean(true);
          }
        });
    module.addDeserializer(
        type,
        new JsonDeserializer<>() {
          @Override
          public T deserialize(JsonParser in, DeserializationContext context) throws IOException {
            in.skipChildren();
            Object sent = context.getAttribute(type);
            return sent == null
                ? context.reportInputMismatch(this, "no files were sent")
                : type.cast(sent);
          }
        });
  }

  /** Masks what a blueprint has written in something that stands under a name. */
  private interface Masking<T> {
    T apply(Secrecy secrecy, String name, T item);
  }

  private static <T> void asBytes(
      SimpleModule module,
      Class<T> type,
      Masking<T> masking,
      Function<T, byte[]> write,
      Function<byte[], T> read) {
    module.addSerializer(
        type,
        new JsonSerializer<>() {
          @Override
          public void serialize(T item, JsonGenerator out, SerializerProvider context)
              throws IOException {
            String name = Objects.toString(out.getOutputContext().getCurrentName(), "");
            out.writeBinary(
                write.apply(
                    context.getAttribute(Secrecy.class) instanceof Secrecy secrecy
                        ? masking.apply(secrecy, name, item)
                        : item));
          }
        });
    module.addDeserializer(
        type,
        new JsonDeserializer<>() {
          @Override
          public T deserialize(JsonParser in, DeserializationContext context) throws IOException {
            return read.apply(in.getBinaryValue());
          }
        });
  }

  /** Sensitive values keep their marks, unless the reader is someone who may not see them. */
  static final class ValueWriter extends JsonSerializer<Value> {
    @Override
    public void serialize(Value value, JsonGenerator out, SerializerProvider context)
        throws IOException {
      boolean masked = context.getAttribute(Secrecy.class) != null;
      out.writeString(
          ValueJson.write(
              masked ? Sensitives.mask(value) : Sensitives.mapLeaves(value, this::tagged)));
    }

    private Value tagged(Value leaf) {
      return leaf instanceof Value.Sensitive marked
          ? Value.Dict.EMPTY.with(SENSITIVE, marked.clear())
          : leaf;
    }
  }

  static final class ValueReader extends JsonDeserializer<Value> {
    @Override
    public Value deserialize(JsonParser in, DeserializationContext context) throws IOException {
      String json = context.readValue(in, String.class);
      return marked(
          context.getAttribute(RpcCall.class) == null
              ? ValueJson.parse(json)
              : ValueJson.parseInput(json));
    }

    private static Value marked(Value value) {
      if (value instanceof Value.Items items) {
        return new Value.Items(items.values().stream().map(ValueReader::marked).toList());
      }
      if (!(value instanceof Value.Dict dict)) {
        return value;
      }
      Map<String, Value> entries = new LinkedHashMap<>(dict.entries());
      entries.replaceAll((key, entry) -> marked(entry));
      return entries.keySet().equals(Set.of(SENSITIVE))
          ? Sensitives.mark(dict.get(SENSITIVE).orElseThrow())
          : new Value.Dict(entries);
    }
  }

  /**
   * Maven's note stays true in an application's merged jar, where the manifest is that
   * application's.
   */
  private static String version() {
    Properties note = new Properties();
    try (InputStream file =
        RpcJson.class.getResourceAsStream(
            "/META-INF/maven/dev.orrery/orrery-server/pom.properties")) {
      if (file != null) {
        note.load(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return note.getProperty("version", "unpackaged");
  }
}
