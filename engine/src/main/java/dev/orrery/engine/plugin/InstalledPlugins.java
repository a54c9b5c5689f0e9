package dev.orrery.engine.plugin;

import static java.util.stream.Collectors.joining;

import dev.orrery.api.Digest;
import dev.orrery.api.PluginInfo;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Act;
import dev.orrery.dsl.api.bundle.PluginArchive;
import dev.orrery.dsl.api.imports.PluginVersions;
import dev.orrery.dsl.api.plan.DeclaredPlugin;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.content.StoredFileList;
import dev.orrery.engine.store.journal.StoredJson;
import dev.orrery.spi.plugin.PluginCode;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.Receipt;
import dev.orrery.spi.storage.Recorder;
import dev.orrery.spi.storage.Recording;
import dev.orrery.spi.storage.Register;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The installed plugins, and which version each deployment keeps. Every call may block. */
public final class InstalledPlugins {
  /** What a deployment got when it first asked for this package in this range. */
  record Pin(String deploymentId, String asked, PluginInfo plugin) {
    String id() {
      return deploymentId + "/" + asked;
    }
  }

  private final ContentStore contents;
  private final Register<PluginInfo> installed;
  private final Register<Pin> pins;

  public InstalledPlugins(Documents documents, ContentStore contents) {
    this.contents = contents;
    installed =
        new Register<>(
            documents, "plugin", PluginInfo.class, each -> idOf(each.name(), each.version()));
    pins =
        new Register<>(
            documents, "plugin-pin", Pin.class, Pin::id, pin -> Optional.of(pin.deploymentId()));
  }

  public static String idOf(String name, String version) {
    return PluginVersions.canonical(name) + "/" + version;
  }

  /** A list of files that is not kept goes to {@code release}. */
  public PluginInfo install(
      PluginArchive plugin, PackageMetadata facts, Recorder recorder, Consumer<Digest> release) {
    StoredFileList files = contents.putFiles(plugin.contents());
    Digest list = contents.put(files);
    String id = idOf(facts.name(), facts.version());
    Act act = recorder.act(Act.Subject.PLUGIN, Act.Action.CREATED, id).withDetail("files " + list);
    PluginInfo info =
        new PluginInfo(
            facts.name(), facts.version(), facts.declares(), list, act.requestedBy(), act.at());
    Receipt receipt = recorder.receipt(Act.Subject.PLUGIN, id, () -> List.of(list));
    if (receipt.isRepeat()) {
      release.accept(list);
      return installed
          .get(id)
          .orElseThrow(() -> Refusal.notFound("the plugin " + id + " has been deleted since"));
    } else if (installed.with(receipt.with(act)).add(info)) {
      return info;
    }
    Optional<PluginInfo> same =
        installed.get(id).filter(it -> contents.files(it.files()).files().equals(files.files()));
    if (same.isEmpty()) {
      release.accept(list);
      throw new Refusal(
          Refusal.Reason.ALREADY_EXISTS,
          "the plugin %s %s is installed with other files: raise the version, or delete it first"
              .formatted(info.name(), info.version()));
    } else if (same.get().files().equals(list)) {
      return same.get();
    } else if (files.executable().isEmpty()) {
      // A zip from Windows, say, which knows no execute bits.
      release.accept(list);
      return same.get();
    }
    release.accept(same.get().files());
    Act update =
        recorder.act(Act.Subject.PLUGIN, Act.Action.UPDATED, id).withDetail("files " + list);
    return installed.with(receipt.with(update)).change(id, was -> info).orElse(info);
  }

  /** The lists of files of all that is installed, or that a deployment keeps. */
  public List<Digest> filesInUse() {
    return Stream.concat(installed.all().stream(), pins.all().stream().map(Pin::plugin))
        .map(PluginInfo::files)
        .toList();
  }

  public List<PluginInfo> all() {
    return installed.all().stream()
        .sorted(
            Comparator.comparing(PluginInfo::name)
                .thenComparing(PluginInfo::version, PluginVersions.ORDER))
        .toList();
  }

  /** Its list of files goes to {@code release} first. */
  public PluginInfo delete(
      String name, String version, boolean force, Recording recording, Consumer<Digest> release) {
    String id = idOf(name, version);
    String named = "the plugin " + name + " " + version;
    PluginInfo plugin =
        installed.get(id).orElseThrow(() -> Refusal.notFound(named + " is not installed"));
    List<Pin> users =
        pins.all().stream()
            .filter(pin -> idOf(pin.plugin().name(), pin.plugin().version()).equals(id))
            .toList();
    if (!users.isEmpty() && !force) {
      String ids = users.stream().map(Pin::deploymentId).distinct().collect(joining(", "));
      throw Refusal.conflict(named + " is used by these deployments: " + ids);
    }
    release.accept(plugin.files());
    users.forEach(pin -> pins.remove(pin.id()));
    installed.with(recording).remove(id);
    return plugin;
  }

  /** Whether {@link #codeOf} would find any. It stores nothing. */
  public boolean hasCode(String deploymentId, Plan plan, String plugin) {
    return DeclaredPlugin.in(plan, plugin).folder().isPresent()
        || choose(deploymentId, plan, plugin).isPresent();
  }

  /** The code of a declared plugin. The deployment keeps that version from now on. */
  public Optional<PluginCode> codeOf(
      String deploymentId, Plan plan, Digest blueprintFiles, String plugin) {
    Optional<String> folder = DeclaredPlugin.in(plan, plugin).folder();
    if (folder.isPresent()) {
      StoredFileList files = contents.files(blueprintFiles).below(folder.get());
      Digest digest = Digest.of(StoredJson.write(files));
      return Optional.of(
          new PluginCode(plugin, Optional.empty(), digest, contents.contents(files)));
    }
    return pin(deploymentId, plan, plugin).map(this::codeOf);
  }

  /** The code of the newest installed version of a package. */
  public Optional<PluginCode> newest(String packageName) {
    return all().stream()
        .filter(each -> each.name().equals(PluginVersions.canonical(packageName)))
        .reduce((older, newer) -> newer)
        .map(this::codeOf);
  }

  private PluginCode codeOf(PluginInfo info) {
    var files = contents.contents(contents.files(info.files()));
    return new PluginCode(info.name(), Optional.of(info.version()), info.files(), files);
  }

  /** Has a new deployment keep the versions that its packages have now. */
  public void pinAll(String deploymentId, Plan plan) {
    for (String plugin : plan.plugins().keySet()) {
      DeclaredPlugin declared = DeclaredPlugin.in(plan, plugin);
      if (declared.folder().isEmpty() && declared.packageName().isPresent()) {
        var unused = pin(deploymentId, plan, plugin);
      }
    }
  }

  private Optional<PluginInfo> pin(String deploymentId, Plan plan, String plugin) {
    return choose(deploymentId, plan, plugin)
        .map(
            pin ->
                pins.get(pin.id()).isEmpty() && pins.add(pin)
                    ? pin
                    : pins.get(pin.id()).orElse(pin))
        .map(Pin::plugin);
  }

  /** A declaration that names no package means one that declares the same name. */
  private Optional<Pin> choose(String deploymentId, Plan plan, String plugin) {
    DeclaredPlugin declared = DeclaredPlugin.in(plan, plugin);
    String own = ownName(plugin);
    String name = PluginVersions.canonical(declared.packageName().orElse(own));
    String asked = name + "/" + declared.version();
    Optional<Pin> pinned = pins.get(deploymentId + "/" + asked);
    if (pinned.isPresent()) {
      return pinned;
    }
    return fitting(installed.all(), plan, plugin).stream()
        .max(Comparator.comparing(PluginInfo::version, PluginVersions.ORDER))
        .map(newest -> new Pin(deploymentId, asked, newest));
  }

  /** Those of these that a declared plugin may mean. */
  public static List<PluginInfo> fitting(List<PluginInfo> candidates, Plan plan, String plugin) {
    DeclaredPlugin declared = DeclaredPlugin.in(plan, plugin);
    String own = ownName(plugin);
    String name = PluginVersions.canonical(declared.packageName().orElse(own));
    boolean unnamed = declared.packageName().isEmpty();
    return candidates.stream()
        .filter(each -> each.name().equals(name) || (unnamed && each.declares().contains(own)))
        .filter(each -> PluginVersions.allows(declared.version(), each.version()))
        .toList();
  }

  /** Lists a plugin of another store, whose files this one can read. */
  public void copy(PluginInfo plugin) {
    installed.add(plugin);
  }

  /** A plugin's own name. A namespaced import prefixes the plugins that it declares. */
  public static String ownName(String declared) {
    int prefix = declared.lastIndexOf("--");
    return prefix < 0 ? declared : declared.substring(prefix + 2);
  }
}
