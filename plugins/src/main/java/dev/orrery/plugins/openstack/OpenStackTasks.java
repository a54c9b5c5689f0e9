package dev.orrery.plugins.openstack;

import dev.orrery.plugins.openstack.client.ResourceCollection;
import dev.orrery.plugins.openstack.compute.KeyPairKind;
import dev.orrery.plugins.openstack.compute.ServerKind;
import dev.orrery.plugins.openstack.compute.ServerPower;
import dev.orrery.plugins.openstack.identity.ProjectKind;
import dev.orrery.plugins.openstack.link.FloatingIpLink;
import dev.orrery.plugins.openstack.link.LinkEnds;
import dev.orrery.plugins.openstack.link.PortLink;
import dev.orrery.plugins.openstack.link.RouterLink;
import dev.orrery.plugins.openstack.link.SecurityGroupLink;
import dev.orrery.plugins.openstack.link.VolumeLink;
import dev.orrery.plugins.openstack.network.FloatingIpKind;
import dev.orrery.plugins.openstack.network.NetworkKind;
import dev.orrery.plugins.openstack.network.PortKind;
import dev.orrery.plugins.openstack.network.RouterKind;
import dev.orrery.plugins.openstack.network.SecurityGroupKind;
import dev.orrery.plugins.openstack.network.SecurityRuleKind;
import dev.orrery.plugins.openstack.network.SubnetKind;
import dev.orrery.plugins.openstack.resource.PluginGeneration;
import dev.orrery.plugins.openstack.resource.ResourceKind;
import dev.orrery.plugins.openstack.resource.ResourceLifecycle;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import dev.orrery.plugins.openstack.resource.ScopeCheck;
import dev.orrery.plugins.openstack.storage.ImageKind;
import dev.orrery.plugins.openstack.storage.VolumeKind;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Which code each task name of each generation stands for. */
final class OpenStackTasks {
  interface Work {
    void run(ResourceSpec spec) throws IOException, InterruptedException;
  }

  /**
   * What a task does.
   *
   * @param route the kind of resource whose property is to blame if the cloud refuses
   */
  record Task(Optional<ResourceCollection> route, Work work) {}

  static final String CHECK_STATUS = "check_status";

  private final Map<String, Task> byName = new HashMap<>();

  OpenStackTasks() {
    VolumeKind volume = new VolumeKind();
    ImageKind image = new ImageKind();
    ProjectKind project = new ProjectKind();
    KeyPairKind keyPair = new KeyPairKind();

    Family router = module(new RouterKind(), "neutron_plugin.router", "network.router");
    Family port = module(new PortKind(), "neutron_plugin.port", "network.port");
    Family floatingIp =
        module(new FloatingIpKind(), "neutron_plugin.floatingip", "network.floating_ip");
    Family server = module(new ServerKind(), "nova_plugin.server", "compute.server");
    module(new NetworkKind(), "neutron_plugin.network", "network.network");
    module(new SubnetKind(), "neutron_plugin.subnet", "network.subnet");
    module(new SecurityGroupKind(), "neutron_plugin.security_group", "network.security_group")
        .add("configure", SecurityGroupKind::configure);
    module(
        new SecurityRuleKind(),
        "neutron_plugin.security_group_rule",
        "network.security_group_rule");
    // The same key goes back to the cloud, so the servers that trust it stay reachable.
    module(keyPair, "nova_plugin.keypair", "compute.keypair")
        .add("heal", spec -> new ResourceLifecycle(keyPair, spec).create());
    module(volume, "cinder_plugin.volume", "volume.volume").add("start", volume::start);
    module(image, "glance_plugin.image", "compute.image").add("start", image::start);
    module(project, "keystone_plugin.project", "identity.project").add("start", project::start);

    Stream.of("start", "configure", "get_state", "heal")
        .forEach(name -> server.add(name, ServerPower::start));
    server.add("stop", ServerPower::stop);
    router.add("start", RouterKind::addRoutes);
    router.add("stop", RouterKind::removeRoutes);

    router.link("connect_subnet", "disconnect_subnet", RouterLink::between);
    router.link("add_interface_to_router", "remove_interface_from_router", RouterLink::between);
    port.link("connect_security_group", "disconnect_security_group", SecurityGroupLink::ofPort);
    port.link("attach", "detach", PortLink::between);
    port.link("attach_to_server", "detach", PortLink::between);
    port.link("create_server_interface", "delete_server_interface", PortLink::between);
    floatingIp.link("connect_port", "disconnect_port", FloatingIpLink::ofPort);
    floatingIp.add("update", FloatingIpLink::update);
    server.link("connect_floatingip", "disconnect_floatingip", FloatingIpLink::ofServer);
    server.link("connect_floating_ip", "disconnect_floating_ip", FloatingIpLink::ofServer);
    server.link("connect_security_group", "disconnect_security_group", SecurityGroupLink::ofServer);
    server.link("attach_volume", "detach_volume", VolumeLink::between);
  }

  Optional<Task> named(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  private Family module(ResourceKind kind, String classic, String third) {
    Family module =
        new Family(byName, kind.route(), List.of(classic, PluginGeneration.THIRDS_MODULE + third));
    module.add("create", spec -> new ResourceLifecycle(kind, spec).create());
    module.add("delete", spec -> new ResourceLifecycle(kind, spec).delete());
    module.add("creation_validation", spec -> new ResourceLifecycle(kind, spec).validate());
    module.add(CHECK_STATUS, spec -> new ResourceLifecycle(kind, spec).check());
    return module;
  }

  /** The tasks of one kind, under its module's name in each generation. */
  private record Family(Map<String, Task> tasks, ResourceCollection route, List<String> names) {
    void add(String function, Work work) {
      // An instance that owns nothing may take any resource, or forget the one that it took.
      boolean onlyIfOurs = function.matches("create|delete|creation_validation");
      Work checked =
          spec -> {
            ScopeCheck scope = new ScopeCheck(spec);
            scope.confirmIfAsked(route);
            if (!onlyIfOurs || spec.self().isOurs()) {
              scope.require(route);
            }
            work.run(spec);
          };
      Task task = new Task(Optional.of(route).filter(any -> function.equals("create")), checked);
      names.forEach(name -> tasks.put(name + "." + function, task));
    }

    void link(String establish, String unlink, LinkEnds.Reader reader) {
      add(establish, spec -> LinkEnds.of(spec).establish(reader));
      add(unlink, spec -> LinkEnds.of(spec).unlink(reader));
    }
  }
}
