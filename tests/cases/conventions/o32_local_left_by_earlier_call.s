# The word holds what an earlier call left there.
main:   jal   set
        jal   get
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
set:    addiu $sp, $sp, -8
        li    $t0, 5
        sw    $t0, 0($sp)
        addiu $sp, $sp, 8
        jr    $ra
get:    addiu $sp, $sp, -8
        lw    $v0, 0($sp)
        addiu $sp, $sp, 8
        jr    $ra
