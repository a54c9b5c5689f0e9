- hosts: all
  gather_facts: false
  tasks:
    - name: Make the folder
      file: {path: "{{ folder }}", state: directory}
    - name: Open the ledger
      copy: {dest: "{{ folder }}/ledger.txt", content: "", force: false}
    - name: Say where it is
      set_stats:
        data: {path: "{{ folder }}/ledger.txt"}
