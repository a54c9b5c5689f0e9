package dev.orrery.plugins.openstack.compute;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.RequestJson;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.network.SecurityGroupHandler;
import dev.orrery.plugins.openstack.resource.PluginGeneration;
import dev.orrery.plugins.openstack.resource.ResourceInstance;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Translates what a blueprint says about a server into Nova's request. */
record BootRequest(ResourceSpec spec, InputMap fields) {
  static final String METADATA = "metadata";
  private static final String DISKS = "block_device_mapping_v2";
  private static final String ZONE = "availability_zone";
  private static final String KEY = "key_name";
  private static final List<String> IMAGE_FIELDS =
      List.of("image", "image_name", "image_id", "imageRef");
  private static final List<String> FLAVOR_FIELDS =
      List.of("flavor", "flavor_name", "flavor_id", "flavorRef");

  /** Arguments of novaclient and of the SDK that the API calls something else. */
  private static final Map<String, String> CLIENT_NAMES =
      Map.of(
          "meta", METADATA,
          "userdata", "user_data",
          "admin_pass", "adminPass",
          "admin_password", "adminPass",
          "access_ip_v4", "accessIPv4",
          "access_ip_v6", "accessIPv6",
          "disk_config", "OS-DCF:diskConfig",
          "has_config_drive", "config_drive");

  static BootRequest of(ResourceSpec spec) {
    InputMap fields = spec.named(ResourceType.SERVERS).withoutBlanks().renamed(CLIENT_NAMES);
    fields.refuse("use userdata to put files on a server", "files", "personality");
    for (String count : List.of("min_count", "max_count")) {
      if (fields.count(count).orElse(1) != 1) {
        fields.refuse("each instance is one server, so scale the node", count);
      }
    }
    return new BootRequest(spec, fields);
  }

  Value.Dict request() throws IOException, InterruptedException {
    Map<String, Value> request = new LinkedHashMap<>(fields.values().entries());
    Stream.of(IMAGE_FIELDS, FLAVOR_FIELDS, List.of("nics", "block_device_mapping"))
        .forEach(request.keySet()::removeAll);
    request.put("flavorRef", Value.of(flavor()));

    List<Value> disks = new ArrayList<>(statedDisks());
    Optional<ResourceInstance> bootVolume = bootVolume();
    bootVolume.ifPresent(volume -> disks.add(0, bootDisk(volume)));
    bootVolume
        .flatMap(volume -> volume.get(ZONE))
        .ifPresent(zone -> request.putIfAbsent(ZONE, zone));
    Optional<String> image = bootVolume.isPresent() ? Optional.empty() : image();
    if (image.isEmpty() && disks.isEmpty()) {
      throw new BadInput(
          "image needs a value, since the server has no relationship to an image or to a boot volume");
    }
    request.put("imageRef", Value.of(image.orElse("")));
    request.put(DISKS, new Value.Items(disks));

    ServerNics nics = ServerNics.of(spec, fields);
    nics.field(spec.cloud()).ifPresent(networks -> request.put("networks", networks));
    request.put(METADATA, metadata(nics.management()));
    request.put("security_groups", securityGroups());
    keyName().ifPresent(name -> request.put(KEY, Value.of(name)));
    userData().ifPresent(data -> request.put("user_data", Value.of(data)));
    return fields.holding(new Value.Dict(request)).withoutBlanks().values();
  }

  String flavor() throws InterruptedException {
    return named(ResourceType.FLAVORS, FLAVOR_FIELDS)
        .orElseThrow(() -> new BadInput("flavor needs a value"));
  }

  Optional<String> image() throws InterruptedException {
    return named(ResourceType.IMAGES, IMAGE_FIELDS)
        .or(() -> spec.self().relatedId(ResourceType.IMAGES));
  }

  /** What the first of these fields names, or else the node's own property. */
  private Optional<String> named(ResourceType type, List<String> names)
      throws InterruptedException {
    Optional<String> field = names.stream().filter(fields::isOn).findFirst();
    return field.isPresent()
        ? spec.idAt(type, fields, field.get())
        : spec.idAt(type, spec.properties(), type.singular());
  }

  /** The SDK calls the second form by the name of the first, which is novaclient's map of texts. */
  private List<Value> statedDisks() {
    if (spec.generation() != PluginGeneration.THIRD) {
      fields.refuse("use " + DISKS, "block_device_mapping");
    }
    return Stream.concat(fields.list(DISKS).stream(), fields.list("block_device_mapping").stream())
        .toList();
  }

  private Optional<ResourceInstance> bootVolume() {
    List<String> stated =
        statedDisks().stream()
            .flatMap(disk -> ValuePath.of("uuid").find(disk).stream())
            .map(Value::display)
            .toList();
    boolean early = spec.generation() == PluginGeneration.EARLY;
    List<ResourceInstance> volumes =
        spec.self().related(ResourceType.VOLUMES).stream()
            .filter(it -> !stated.contains(it.requiredId()))
            .filter(
                it -> it.properties().isOn("boot") || (!early && it.get("bootable").isPresent()))
            .toList();
    if (volumes.size() > 1) {
      throw new BadInput(
          "a server boots from one volume, and has relationships to these: "
              + volumes.stream().map(volume -> volume.instance().nodeId()).collect(joining(", ")));
    }
    return volumes.stream().findFirst();
  }

  private static Value bootDisk(ResourceInstance volume) {
    return RequestJson.of("uuid", volume.requiredId())
        .with("source_type", Value.of("volume"))
        .with("destination_type", Value.of("volume"))
        .with("boot_index", Value.of(0))
        .with("delete_on_termination", Value.of(false));
  }

  private Value.Dict metadata(Optional<CloudResource> management) {
    Map<String, Value> metadata = new LinkedHashMap<>(fields.map(METADATA).values().entries());
    metadata.replaceAll((name, value) -> Value.of(value.display()));
    management.ifPresent(
        network -> {
          metadata.put("cloudify_management_network_id", Value.of(network.id()));
          metadata.put("cloudify_management_network_name", Value.of(network.name()));
        });
    return new Value.Dict(metadata);
  }

  /** Naming any group keeps the project's default one off. The early releases leave that on. */
  private Value securityGroups() throws InterruptedException {
    List<String> keys = new ArrayList<>(SecurityGroupHandler.keysIn(fields));
    Optional<String> provided =
        spec.provided("agents_security_group", "id")
            .or(() -> spec.provided("agents_security_group", "name"));
    provided.ifPresent(keys::add);
    Set<String> ids = SecurityGroupHandler.idsOf(keys, spec, fields);
    if (provided.isEmpty() && spec.generation() != PluginGeneration.EARLY) {
      ids.addAll(spec.self().relatedIds(ResourceType.SECURITY_GROUPS));
    }
    return Value.Items.of(ids.stream().map(id -> RequestJson.of("name", id)));
  }

  private Optional<String> keyName() throws InterruptedException {
    Optional<String> stated = fields.text(KEY);
    Optional<String> related = spec.self().relatedId(ResourceType.KEY_PAIRS);
    if (stated.isEmpty() || stated.equals(related)) {
      return related
          .or(() -> spec.provided("agents_keypair", "id"))
          .or(() -> spec.provided("agents_keypair", "name"));
    } else if (related.isPresent()) {
      throw fields.wrong(
          KEY,
          "is given, and the server also has a relationship to a key pair. It can have only one");
    }
    return Optional.of(
        spec.resolvePrefixed(ResourceType.KEY_PAIRS, stated.get(), fields.place() + KEY).name());
  }

  private Optional<String> userData() throws IOException, InterruptedException {
    if (fields.get("user_data").orElse(Value.none()) instanceof Value.Dict source) {
      InputMap download = new InputMap(fields.place() + "userdata.", source);
      if (!download.required("type").equals("http")) {
        throw download.wrong("type", "must be http");
      }
      try {
        return Optional.of(
            Base64.getEncoder()
                .encodeToString(spec.resources().read(spec.call(), download.required("url"))));
      } catch (NoSuchFileException e) {
        throw new BadInput(download.place() + "url: " + e.getMessage());
      }
    }
    boolean isEncoded =
        spec.properties().values().get("encode_user_data").equals(Optional.of(Value.of(false)));
    return fields
        .text("user_data")
        .map(text -> isEncoded ? text : Base64.getEncoder().encodeToString(text.getBytes(UTF_8)));
  }
}
