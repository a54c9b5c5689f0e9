package dev.orrery.engine.operation;

import dev.orrery.api.OperationRef;
import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.folder.AttemptFolders;
import dev.orrery.engine.instance.state.InstanceStates;
import dev.orrery.engine.property.PropertyDraft;
import dev.orrery.engine.property.PropertyWrites;
import dev.orrery.engine.store.vault.SensitiveValueTracker;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.Keepsakes;
import dev.orrery.spi.plugin.RelationshipHandle;
import dev.orrery.spi.plugin.RuntimeProperties;
import dev.orrery.spi.plugin.Subject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The instances as one attempt sees them. Each is read when the attempt first touches it. */
final class AttemptState {
  private final ResolvedOperation operation;
  private final Layout layout;
  private final SensitiveValueTracker tracker;
  private final AttemptFolders folders;
  private final PhaseContext context;
  private final InstanceStates states;
  private final Optional<TargetReadLock> readLock;
  private final Map<String, PropertyDraft> drafts = new ConcurrentHashMap<>();

  AttemptState(
      PhaseContext context,
      ResolvedOperation operation,
      InstanceStates states,
      SensitiveValueTracker tracker,
      AttemptFolders folders,
      Optional<TargetReadLock> readLock) {
    this.readLock = readLock;
    this.tracker = tracker;
    this.folders = folders;
    this.operation = operation;
    this.context = context;
    this.layout = operation.layout();
    this.states = states;
  }

  /** What it reads counts as read by the attempt. */
  Evaluator evaluator() {
    RuntimeFacts instances =
        new RuntimeFacts() {
          @Override
          public Optional<Value> runtimeProperty(String instanceId, ValuePath path) {
            // A function may join it to other text, and the script print it alone.
            Optional<Value> value = read(instanceId, path);
            value.ifPresent(
                it -> {
                  var unused = tracker.reveal(path, it);
                });
            return value;
          }

          @Override
          public String state(String instanceId) {
            return states.state(instanceId);
          }
        };
    return new Evaluator(layout, context.outside().apply(instances));
  }

  /** An earlier operation may have left a stored password where this one comes upon it. */
  void noteOwnSecrets() {
    NodeInstance owner = layout.instance(operation.ownerId());
    tracker.note(states.propertiesOf(owner.id()));
    owner.hostId().ifPresent(host -> tracker.note(states.propertiesOf(host)));
  }

  PropertyDraft draftOf(String instanceId) {
    return drafts.computeIfAbsent(
        instanceId, id -> new PropertyDraft(id, states.propertiesOf(id), isSubject(id)));
  }

  Optional<Value> read(String instanceId, ValuePath path) {
    PropertyDraft draft = draftOf(instanceId);
    if (operation.targetId().equals(Optional.of(instanceId)) && draft.dependsOnOthersAt(path)) {
      readLock.ifPresent(TargetReadLock::await);
      draft.catchUp(states.propertiesOf(instanceId));
    }
    return draft.get(path);
  }

  void reload(String instanceId) {
    draftOf(instanceId).restart(states.propertiesOf(instanceId));
  }

  private Value.Dict evaluated(Map<String, Expression> properties, Scope scope) {
    return folders.withLocalPaths(tracker.reveal(evaluator().evaluate(properties, scope)));
  }

  private boolean isSubject(String instanceId) {
    OperationRef ref = operation.ref();
    return ref.runnerId().equals(instanceId) || ref.otherEndId().equals(Optional.of(instanceId));
  }

  PropertyWrites writesTo(String instanceId) {
    PropertyDraft draft = drafts.get(instanceId);
    return draft == null ? PropertyWrites.NONE : draft.writes();
  }

  Subject subject() {
    NodeInstance owner = layout.instance(operation.ownerId());
    return operation
        .step()
        .along()
        .<Subject>map(
            along ->
                new Subject.OfRelationship(
                    new SeenInstance(owner), new SeenLink(owner, along.link()), along.side()))
        .orElseGet(() -> new Subject.OfNode(new SeenInstance(owner)));
  }

  List<InstanceHandle> instancesOfType(String type) {
    return layout.plan().nodes().values().stream()
        .filter(node -> node.typeHierarchy().contains(type))
        .flatMap(node -> layout.instancesOf(node.id()).stream())
        .<InstanceHandle>map(SeenInstance::new)
        .toList();
  }

  private final class SeenInstance implements InstanceHandle {
    private final NodeInstance instance;
    private final Node node;

    SeenInstance(NodeInstance instance) {
      this.instance = instance;
      this.node = layout.nodeOf(instance);
    }

    @Override
    public String id() {
      return instance.id();
    }

    @Override
    public int index() {
      return instance.index();
    }

    @Override
    public String nodeId() {
      return node.id();
    }

    @Override
    public String nodeType() {
      return node.type();
    }

    @Override
    public List<String> typeHierarchy() {
      return node.typeHierarchy();
    }

    @Override
    public Value.Dict properties() {
      return evaluated(node.properties(), Scope.node(id()));
    }

    @Override
    public RuntimeProperties runtimeProperties() {
      return new GuardedProperties(AttemptState.this, id(), tracker, folders);
    }

    @Override
    public Keepsakes keepsakes() {
      return context.keepsakes().apply(id(), states.of(id()).life());
    }

    @Override
    public Optional<InstanceHandle> host() {
      return instance.hostId().map(layout::instance).map(SeenInstance::new);
    }

    @Override
    public List<RelationshipHandle> relationships() {
      return instance.links().stream()
          .<RelationshipHandle>map(link -> new SeenLink(instance, link))
          .toList();
    }
  }

  private final class SeenLink implements RelationshipHandle {
    private final String sourceId;
    private final String targetId;
    private final Relationship relationship;

    SeenLink(NodeInstance source, Link link) {
      this.sourceId = source.id();
      this.targetId = link.targetId();
      this.relationship = layout.relationship(source, link);
    }

    @Override
    public String type() {
      return relationship.type();
    }

    @Override
    public List<String> typeHierarchy() {
      return relationship.typeHierarchy();
    }

    @Override
    public Value.Dict properties() {
      return evaluated(relationship.properties(), Scope.relationship(sourceId, targetId));
    }

    @Override
    public InstanceHandle target() {
      return new SeenInstance(layout.instance(targetId));
    }
  }
}
