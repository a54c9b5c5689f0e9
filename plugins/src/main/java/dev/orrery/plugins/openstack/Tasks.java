package dev.orrery.plugins.openstack;

import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.plugins.openstack.compute.KeyPairKind;
import dev.orrery.plugins.openstack.compute.Power;
import dev.orrery.plugins.openstack.compute.Server;
import dev.orrery.plugins.openstack.identity.Project;
import dev.orrery.plugins.openstack.link.Association;
import dev.orrery.plugins.openstack.link.Attachment;
import dev.orrery.plugins.openstack.link.Ends;
import dev.orrery.plugins.openstack.link.Membership;
import dev.orrery.plugins.openstack.link.Nic;
import dev.orrery.plugins.openstack.link.RouterInterface;
import dev.orrery.plugins.openstack.network.FloatingIp;
import dev.orrery.plugins.openstack.network.Network;
import dev.orrery.plugins.openstack.network.Port;
import dev.orrery.plugins.openstack.network.Router;
import dev.orrery.plugins.openstack.network.Rule;
import dev.orrery.plugins.openstack.network.SecurityGroup;
import dev.orrery.plugins.openstack.network.Subnet;
import dev.orrery.plugins.openstack.resource.Generation;
import dev.orrery.plugins.openstack.resource.Kind;
import dev.orrery.plugins.openstack.resource.Life;
import dev.orrery.plugins.openstack.resource.Order;
import dev.orrery.plugins.openstack.resource.ScopeCheck;
import dev.orrery.plugins.openstack.storage.Image;
import dev.orrery.plugins.openstack.storage.Volume;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Which code each task name of each generation stands for. */
final class Tasks {
  interface Work {
    void run(Order order) throws IOException, InterruptedException;
  }

  /**
   * What a task does.
   *
   * @param route the kind of resource whose property is to blame if the cloud refuses
   */
  record Task(Optional<Route> route, Work work) {}

  static final String CHECK_STATUS = "check_status";

  private final Map<String, Task> byName = new HashMap<>();

  Tasks() {
    Volume volume = new Volume();
    Image image = new Image();
    Project project = new Project();
    KeyPairKind keyPair = new KeyPairKind();

    Family router = module(new Router(), "neutron_plugin.router", "network.router");
    Family port = module(new Port(), "neutron_plugin.port", "network.port");
    Family floatingIp =
        module(new FloatingIp(), "neutron_plugin.floatingip", "network.floating_ip");
    Family server = module(new Server(), "nova_plugin.server", "compute.server");
    module(new Network(), "neutron_plugin.network", "network.network");
    module(new Subnet(), "neutron_plugin.subnet", "network.subnet");
    module(new SecurityGroup(), "neutron_plugin.security_group", "network.security_group")
        .add("configure", SecurityGroup::configure);
    module(new Rule(), "neutron_plugin.security_group_rule", "network.security_group_rule");
    // The same key goes back to the cloud, so the servers that trust it stay reachable.
    module(keyPair, "nova_plugin.keypair", "compute.keypair")
        .add("heal", order -> new Life(keyPair, order).create());
    module(volume, "cinder_plugin.volume", "volume.volume").add("start", volume::start);
    module(image, "glance_plugin.image", "compute.image").add("start", image::start);
    module(project, "keystone_plugin.project", "identity.project").add("start", project::start);

    Stream.of("start", "configure", "get_state", "heal")
        .forEach(name -> server.add(name, Power::start));
    server.add("stop", Power::stop);
    router.add("start", Router::addRoutes);
    router.add("stop", Router::removeRoutes);

    router.link("connect_subnet", "disconnect_subnet", RouterInterface::between);
    router.link(
        "add_interface_to_router", "remove_interface_from_router", RouterInterface::between);
    port.link("connect_security_group", "disconnect_security_group", Membership::ofPort);
    port.link("attach", "detach", Nic::between);
    port.link("attach_to_server", "detach", Nic::between);
    port.link("create_server_interface", "delete_server_interface", Nic::between);
    floatingIp.link("connect_port", "disconnect_port", Association::ofPort);
    floatingIp.add("update", Association::update);
    server.link("connect_floatingip", "disconnect_floatingip", Association::ofServer);
    server.link("connect_floating_ip", "disconnect_floating_ip", Association::ofServer);
    server.link("connect_security_group", "disconnect_security_group", Membership::ofServer);
    server.link("attach_volume", "detach_volume", Attachment::between);
  }

  Optional<Task> named(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  private Family module(Kind kind, String classic, String third) {
    Family module =
        new Family(byName, kind.route(), List.of(classic, Generation.THIRDS_MODULE + third));
    module.add("create", order -> new Life(kind, order).create());
    module.add("delete", order -> new Life(kind, order).delete());
    module.add("creation_validation", order -> new Life(kind, order).validate());
    module.add(CHECK_STATUS, order -> new Life(kind, order).check());
    return module;
  }

  /** The tasks of one kind, under its module's name in each generation. */
  private record Family(Map<String, Task> tasks, Route route, List<String> names) {
    void add(String function, Work work) {
      // An instance that owns nothing may take any resource, or forget the one that it took.
      boolean onlyIfOurs = function.matches("create|delete|creation_validation");
      Work checked =
          order -> {
            ScopeCheck scope = new ScopeCheck(order);
            scope.confirmIfAsked(route);
            if (!onlyIfOurs || order.self().isOurs()) {
              scope.require(route);
            }
            work.run(order);
          };
      Task task = new Task(Optional.of(route).filter(any -> function.equals("create")), checked);
      names.forEach(name -> tasks.put(name + "." + function, task));
    }

    void link(String establish, String unlink, Ends.Reader reader) {
      add(establish, order -> Ends.of(order).establish(reader));
      add(unlink, order -> Ends.of(order).unlink(reader));
    }
  }
}
