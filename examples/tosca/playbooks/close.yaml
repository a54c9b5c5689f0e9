- hosts: all
  gather_facts: false
  tasks:
    - name: Remove the ledger
      file: {path: "{{ folder }}/ledger.txt", state: absent}
