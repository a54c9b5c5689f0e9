package dev.orrery.plugins.openstack;

import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.compute.KeyPairHandler;
import dev.orrery.plugins.openstack.compute.ServerHandler;
import dev.orrery.plugins.openstack.compute.ServerPower;
import dev.orrery.plugins.openstack.identity.ProjectHandler;
import dev.orrery.plugins.openstack.link.FloatingIpLink;
import dev.orrery.plugins.openstack.link.LinkEnds;
import dev.orrery.plugins.openstack.link.PortLink;
import dev.orrery.plugins.openstack.link.RouterLink;
import dev.orrery.plugins.openstack.link.SecurityGroupLink;
import dev.orrery.plugins.openstack.link.VolumeLink;
import dev.orrery.plugins.openstack.network.FloatingIpHandler;
import dev.orrery.plugins.openstack.network.NetworkHandler;
import dev.orrery.plugins.openstack.network.PortHandler;
import dev.orrery.plugins.openstack.network.RouterHandler;
import dev.orrery.plugins.openstack.network.SecurityGroupHandler;
import dev.orrery.plugins.openstack.network.SecurityRuleHandler;
import dev.orrery.plugins.openstack.network.SubnetHandler;
import dev.orrery.plugins.openstack.resource.PluginGeneration;
import dev.orrery.plugins.openstack.resource.ResourceHandler;
import dev.orrery.plugins.openstack.resource.ResourceLifecycle;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import dev.orrery.plugins.openstack.resource.ScopeCheck;
import dev.orrery.plugins.openstack.storage.ImageHandler;
import dev.orrery.plugins.openstack.storage.VolumeHandler;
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
   * @param type the kind of resource whose property is to blame if the cloud refuses
   */
  record Task(Optional<ResourceType> type, Work work) {}

  static final String CHECK_STATUS = "check_status";

  private final Map<String, Task> byName = new HashMap<>();

  OpenStackTasks() {
    VolumeHandler volume = new VolumeHandler();
    ImageHandler image = new ImageHandler();
    ProjectHandler project = new ProjectHandler();
    KeyPairHandler keyPair = new KeyPairHandler();

    TaskModule router = module(new RouterHandler(), "neutron_plugin.router", "network.router");
    TaskModule port = module(new PortHandler(), "neutron_plugin.port", "network.port");
    TaskModule floatingIp =
        module(new FloatingIpHandler(), "neutron_plugin.floatingip", "network.floating_ip");
    TaskModule server = module(new ServerHandler(), "nova_plugin.server", "compute.server");
    module(new NetworkHandler(), "neutron_plugin.network", "network.network");
    module(new SubnetHandler(), "neutron_plugin.subnet", "network.subnet");
    module(new SecurityGroupHandler(), "neutron_plugin.security_group", "network.security_group")
        .add("configure", SecurityGroupHandler::configure);
    module(
        new SecurityRuleHandler(),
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
    router.add("start", RouterHandler::addRoutes);
    router.add("stop", RouterHandler::removeRoutes);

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

  private TaskModule module(ResourceHandler handler, String classic, String third) {
    TaskModule module =
        new TaskModule(
            byName, handler.type(), List.of(classic, PluginGeneration.THIRDS_MODULE + third));
    module.add("create", spec -> new ResourceLifecycle(handler, spec).create());
    module.add("delete", spec -> new ResourceLifecycle(handler, spec).delete());
    module.add("creation_validation", spec -> new ResourceLifecycle(handler, spec).validate());
    module.add(CHECK_STATUS, spec -> new ResourceLifecycle(handler, spec).check());
    return module;
  }

  /** The tasks of one kind, under its module's name in each generation. */
  private record TaskModule(Map<String, Task> tasks, ResourceType type, List<String> names) {
    void add(String function, Work work) {
      // An instance that owns nothing may take any resource, or forget the one that it took.
      boolean onlyIfOurs = function.matches("create|delete|creation_validation");
      Work checked =
          spec -> {
            ScopeCheck scope = new ScopeCheck(spec);
            scope.confirmIfAsked(type);
            if (!onlyIfOurs || spec.self().isOurs()) {
              scope.require(type);
            }
            work.run(spec);
          };
      Task task = new Task(Optional.of(type).filter(any -> function.equals("create")), checked);
      names.forEach(name -> tasks.put(name + "." + function, task));
    }

    void link(String establish, String unlink, LinkEnds.Reader reader) {
      add(establish, spec -> LinkEnds.of(spec).establish(reader));
      add(unlink, spec -> LinkEnds.of(spec).unlink(reader));
    }
  }
}
