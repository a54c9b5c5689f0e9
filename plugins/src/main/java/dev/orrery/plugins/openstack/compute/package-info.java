/** Nova's servers and key pairs. */
package dev.orrery.plugins.openstack.compute;
