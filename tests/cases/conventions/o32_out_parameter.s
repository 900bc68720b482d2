# The callee fills a local of its caller through a pointer.
main:   jal   outer
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
outer:  addiu $sp, $sp, -24
        sw    $ra, 20($sp)
        addiu $a0, $sp, 16
        jal   set
        lw    $v0, 16($sp)
        lw    $ra, 20($sp)
        addiu $sp, $sp, 24
        jr    $ra
set:    li    $t0, 8
        sw    $t0, 0($a0)
        jr    $ra
